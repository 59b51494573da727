"""The approval window: what it shows, and which input it takes."""

import pytest
from desk import tray
from desk.commands import run

from rig.waiting import until

IGNORING = "return document.querySelector('[data-ready=false]') !== null"
# Holds the guard's timer, so that "too early" does not depend on the speed of the machine.
HOLD_TIMERS = """
    const real = window.setTimeout, held = (window.held = []);
    window.setTimeout = (work, delay) => (delay === 500 ? held.push(work) : real(work, delay));
    window.release = () => { window.setTimeout = real; held.forEach((w) => real(w, 500)); };
    window.releases = 0;
    addEventListener('pointerup', () => window.releases++, true);
"""


@pytest.fixture
def call(host):
    return host.start_call("create_draft", {"subject": "Hello"})


@pytest.fixture
def window(app, notes, call):
    notes.wait("create_draft")
    notes.dismiss_all()
    tray.click("(create_draft)")
    return app.window()


def assert_unapproved(window, call, mail):
    """Input is taken in order, so an approval would have come before this denial."""
    window.press("Escape")
    assert call.reply().refused and mail.ran == []


def click_too_early(window, disturb):
    window.script(HOLD_TIMERS)
    disturb()
    until(lambda: window.script("return held.length"), "the delay to start")
    assert window.script(IGNORING)
    run("xdotool", *window.point_at("Approve tool"), "click", 1)
    until(lambda: window.script("return releases"), "the click to arrive")
    window.script("release()")


def test_it_says_who_wants_what_and_offers_every_answer(window):
    for words in ["test-host", "mail", "create_draft", "Can make changes", "Hello"]:
        assert words in window.text
    for label in ["Approve once", "Approve tool", "This server", "Always", "Block", "Deny"]:
        assert window.has(label)
    window.click("Show exactly")
    window.wait('{"subject":"Hello"}')


def test_enter_approves_nothing(window, call, mail):
    window.type("Return", "space")
    for label in ["Approve once", "Approve tool"]:
        window.focus(label)
        window.type("Return", "KP_Enter")
    assert_unapproved(window, call, mail)


def test_the_keyboard_alone_can_approve(window, call):
    window.press("Tab", "Tab", "Tab", "space")
    assert call.reply().ok


def test_a_click_just_after_a_move_approves_nothing(window, call, mail):
    click_too_early(window, lambda: run("xdotool", "windowmove", "--sync", window.x_id, 200, 50))
    assert_unapproved(window, call, mail)


def test_a_click_just_after_another_question_appears_approves_nothing(window, host, person, mail):
    second = host.start_call("read_message")
    window.wait("1 of 2")
    window.click("Always").wait("until you revoke it")
    click_too_early(window, lambda: person.answer(person.question("create_draft"), "deny"))
    window.wait("read_message")
    assert "until you revoke it" not in window.text
    assert_unapproved(window, second, mail)


def test_a_press_from_before_a_move_approves_nothing(window, call, mail):
    window.script(HOLD_TIMERS + "window.onpointerdown = () => (window.pressed = true)")
    run("xdotool", *window.point_at("Approve tool"), "mousedown", 1)
    try:
        until(lambda: window.script("return window.pressed"), "the press to arrive")
        run("xdotool", "windowmove", "--relative", window.x_id, 3, 0)
        until(lambda: window.script("return held.length"), "the delay to start")
        window.script("release()")
        window.ready()
    finally:
        run("xdotool", "mouseup", 1)
    assert_unapproved(window, call, mail)


def test_the_app_refuses_an_early_decision_even_if_the_page_sends_it(app):
    tray.click("Open Askfirst")
    window = app.window(None)
    attempt = """
        const {invoke} = window.__TAURI_INTERNALS__, start = performance.now();
        return invoke('shown', {ids: ['set_paused']})
            .then(() => invoke('ask', {request: {set_paused: {paused: false}}}))
            .then(() => 'done', (failure) => failure.message)
            .then((outcome) => performance.now() - start < 490 && outcome);
    """
    assert "nothing was done" in until(lambda: window.script(attempt), "a quick enough attempt")


def test_the_page_can_ask_for_nothing_but_its_question(window, call, mail):
    for request in [{"set_terminal_approval": {"allowed": True}}, {"get_overview": {}}]:
        assert "may not" in window.invoke("ask", request=request)
    assert "not allowed" in window.invoke("plugin:window|set_title", value="Other")
    inline = "document.body.append(Object.assign(document.createElement('script'), arguments[0]))"
    window.script(inline, {"text": "window.ran = true"})
    assert window.script("return window.ran") is None
    assert_unapproved(window, call, mail)


def test_text_from_the_model_is_inert_and_hides_nothing(app, host):
    subject = "<img src=x>\u202egpj.exe\U000e0041"
    host.start_call("create_draft", {"subject": subject, "size": 12345678901234567891})
    tray.click("(create_draft)")
    window = app.window().wait("<img src=x><U+202E>gpj.exe<U+E0041>")
    assert "12345678901234567891" in window.text
    assert window.script("return document.images.length") == 0


def test_closing_it_answers_nothing_and_leaves_no_webview(app, window, call, person):
    assert app.webviews()
    window.press("alt+F4")
    window.wait_closed()
    until(lambda: not app.webviews(), "the webview to end")
    assert person.question("create_draft") and not call.answered


def test_a_blocked_tool_is_unblocked_in_the_tray(window, call, host):
    window.click("Block")
    assert call.reply().failed
    until(lambda: "create_draft" not in host.tools(), "the tool to leave the list")
    tray.click("Unblock create_draft")
    until(lambda: "create_draft" in host.tools(), "the tool to be listed again")
