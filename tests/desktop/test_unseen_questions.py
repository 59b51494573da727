"""A question that may have gone unseen opens its window, and never takes the keyboard."""

import pytest
from desk.commands import run
from desk.main_window import MainWindow


@pytest.fixture
def typing(app, host):
    """The X id of a window that has the keyboard."""
    window = MainWindow.open(app)
    run("xdotool", "windowactivate", "--sync", window.x_id)
    return window.x_id


def active():
    return run("xdotool", "getactivewindow").strip()


def test_a_question_is_urgent_sounds_and_starts_with_what_its_buttons_approve(notes, host):
    host.start_call("create_draft")
    note = notes.wait("create_draft")
    assert (note.hints["urgency"], note.hints["desktop-entry"]) == (2, "Askfirst")
    assert note.hints["sound-name"] and note.hints["resident"]
    assert [line.split(":")[0] for line in note.body.splitlines()[:2]] == note.buttons[:2]


def test_one_that_is_left_alone_opens_and_one_that_was_closed_does_not(app, notes, host, typing):
    host.start_call("read_message")
    notes.wait("read_message")
    notes.dismiss_all()
    call = host.start_call("create_draft")

    window = app.window().wait("create_draft")
    assert active() == typing and notes.up
    window.click("Approve once")
    assert call.reply().ok


def test_one_that_goes_without_the_person_opens(app, notes, host, typing):
    host.start_call("create_draft")
    notes.lose(notes.wait("create_draft"))
    app.window().wait("create_draft")
    assert active() == typing


def test_a_commands_window_leaves_the_keyboard_too(app, home, typing):
    home.run("pause")
    home.run("resume", code=1)
    app.window("command").wait("end the pause")
    assert active() == typing
