"""What a notification can and cannot do."""

from desk.window import on_screen

from rig.tools import tool
from rig.waiting import until


def test_a_click_from_any_program_but_the_service_approves_nothing(notes, mail, host):
    call = host.start_call("create_draft")
    notes.forge_click(notes.wait("create_draft"), "Always this tool")
    # The bus keeps the order, so the real click comes after the forged ones.
    notes.click("Deny")
    assert call.reply().refused and mail.ran == []


def test_always_allow_reading_covers_every_reader(home, notes, host):
    call = host.start_call("search_messages")
    notes.click("Always allow reading")
    assert call.reply().ok and host.call("read_message").ok
    assert [grant["duration"] for grant in home.json("grants")] == ["always"]


def test_it_is_withdrawn_when_its_question_is_answered_elsewhere(person, notes, host):
    host.start_call("create_draft")
    notes.wait("create_draft")
    person.answer(person.question("create_draft"), "deny")
    notes.wait_gone("create_draft")


def test_dismissing_answers_nothing(person, notes, mail, host):
    call = host.start_call("create_draft")
    notes.wait("create_draft")
    notes.dismiss_all()
    # The app has seen the dismissal by the time it posts the next notification.
    host.start_call("read_message")
    notes.wait("read_message")
    assert [question["tool"] for question in person.pending()] == ["create_draft", "read_message"]
    assert not call.answered and mail.ran == []
    assert len(notes.up) == 1


def test_a_click_on_the_body_opens_the_window(app, notes, mail, host):
    host.start_call("create_draft")
    notes.wait("create_draft")
    assert not on_screen("^Askfirst")
    notes.click_body()
    app.window().wait("create_draft")
    assert mail.ran == []


def test_markup_in_arguments_stays_text(notes, host):
    host.start_call("create_draft", {"subject": "<b>R&D</b>"})
    assert "&lt;b&gt;R&amp;D&lt;/b&gt;" in notes.wait("create_draft").body


def test_a_burst_becomes_one_summary(home, app, notes):
    tools = [tool(f"create_list_{number}", "Create a new list.") for number in range(50)]
    host = home.connect(home.mock(tools))
    for name in host.listed:
        host.start_call(name)
    assert notes.wait("50 questions").buttons == ["Review", "Deny all"]
    until(lambda: all("Deny" not in note.buttons for note in notes.up), "only the summary to stay")
    assert sum("Deny" in note.buttons for note in notes.posted) <= 3
    notes.click("Review")
    app.window().wait("1 of 50")


def test_with_no_service_the_window_opens_by_itself(app, notes, host):
    notes.stop_service()
    call = host.start_call("create_draft")
    app.window().click("Approve once")
    assert call.reply().ok


def test_a_restarted_service_shows_the_question_again(notes, host):
    call = host.start_call("create_draft")
    notes.wait("create_draft")
    notes.stop_service()
    notes.start_service()
    notes.click("Always this tool")
    assert call.reply().ok
