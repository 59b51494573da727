"""A crashed webview and a flooding peer leave the person able to answer, and not swamped."""

from desk import tray
from desk.commands import run
from desk.window import on_screen

from rig.tools import MAIL, tool
from rig.waiting import until

APPROVAL = "^Askfirst: approval$"


def test_a_window_whose_webview_crashes_is_replaced(app, notes, mail, host, person):
    call = host.start_call("create_draft")
    notes.wait("create_draft")
    notes.dismiss_all()
    tray.click("(create_draft)")
    crashed = until(lambda: on_screen(APPROVAL), "the window")
    until(lambda: run("xdotool", "getactivewindow", check=False).split() == crashed, "its focus")
    for webview in until(app.webviews, "its webview"):
        webview.kill()
    until(lambda: on_screen(APPROVAL) not in ([], crashed), "a new window")
    assert app.webviews() and person.question("create_draft") and mail.ran == []
    until(lambda: run("xdotool", "key", "Escape") is None or call.answered, "Escape to deny")
    assert "denied" in call.reply().text


def test_a_server_that_keeps_changing_makes_few_notifications(home, notes, mail, host):
    for number in range(20):
        mail.change([*MAIL, tool(f"get_{number}", "Get.")])
        assert f"get_{number}" in host.tools()
    host.start_call("create_draft")
    notes.wait("create_draft")
    # News and questions travel apart, so the question's notification proves nothing about news.
    notes.wait("has changed")
    # After three, the gate tells of this server once an hour, and each makes at most one.
    assert sum("has changed" in note.title + note.body for note in notes.posted) <= 3


def test_10000_waiting_calls_make_one_notification(notes, host):
    for number in range(10_000):
        host.start_call("create_draft", {"subject": str(number)})
    until(lambda: len(host.messages) > 9000, "the refusals", 100)
    notes.wait("create_draft")
    assert sum("Deny" in note.buttons for note in notes.posted) == 1
