"""The tray menu's own commands, and starting and stopping the app."""

import subprocess

import pytest
from desk import tray

from rig.home import TRAY
from rig.waiting import DEADLINE


@pytest.mark.parametrize("label", ["Revoke all", "New session"])
def test_one_click_ends_a_session_grant(label, app, host, notes, person):
    call = host.start_call("create_draft")
    notes.wait("create_draft")
    notes.click_body()
    app.window().click("Approve tool").wait_closed()
    assert call.reply().ok
    tray.wait("until test-host quits")
    tray.click(label)
    tray.wait("No approvals")
    assert person.is_asked(host, "create_draft")


def test_pause_refuses_even_what_is_approved(approved):
    tray.click("Pause: refuse everything")
    tray.wait("refusing every call")
    assert approved.call("create_draft").refused
    tray.click("Pause: refuse everything")
    tray.wait("Nothing waits for you")
    assert approved.call("create_draft").ok


def test_after_quit_a_running_shim_refuses_and_starts_nothing(home, app, notes, mail, approved):
    waiting = approved.start_call("read_message")
    notes.wait("read_message")
    tray.click("Quit")
    assert app.process.wait(DEADLINE) == 0
    notes.wait_gone("read_message")
    assert waiting.reply().failed and approved.call("create_draft").failed
    assert mail.ran == ["create_draft"] and not home.has_gate()


def test_sigterm_stops_it_cleanly(app):
    app.process.terminate()
    assert app.process.wait(DEADLINE) == 0


def test_a_name_with_an_ampersand_stays_whole(home, app, mail):
    home.connect(mail, server="R&D_mail")
    tray.wait("R&D_mail: running")


def test_no_webview_runs_until_a_second_start_opens_the_window(home, app):
    assert home.spawn([TRAY, "--by-shim"]).wait(DEADLINE) == 0
    assert app.webviews() == []
    assert home.spawn([TRAY]).wait(DEADLINE) == 0
    app.window(None).wait("Welcome to Askfirst")


def test_a_shim_starts_the_app(idle_app, home, notes):
    call = home.connect(home.mock()).start_call("create_draft")
    notes.click("Always this tool")
    assert call.reply().ok


def test_with_no_display_it_fails_before_it_touches_the_home(home):
    app = home.spawn([TRAY, "--by-shim"], stderr=subprocess.PIPE, text=True)
    _, said = app.communicate(timeout=DEADLINE)
    assert app.returncode == 1 and "cannot reach a display" in said
    assert not home.path.exists()


def test_a_new_session_ends_a_start_once(app, home, mail, host, notes, person):
    other = home.launch([*mail.command, "--more"])
    greeting = other.start_handshake()
    notes.click("Review")
    app.window().click("Start once").wait_closed()
    assert other.handshake(greeting).tools()
    runs = len(mail.runs)
    tray.click("New session")
    person.question(kind="launch")
    assert len(mail.runs) == runs and host.tools()
