"""While the tray app is the gate, only a click in it widens access."""

import pytest
from desk import tray
from desk.main_window import MainWindow

from rig.configs import Config, stdio
from rig.profiles import profile
from rig.waiting import until

ALLOW = '[mcp_servers.mail.tools]\nallow = ["create_draft"]\n'


def test_a_command_cannot_approve_and_opens_the_window(app, person, mail, host):
    call = host.start_call("create_draft")
    person.answer(person.question("create_draft"), "tool", code=1)
    app.window().wait("create_draft").press("Escape")
    assert call.reply().refused and mail.ran == []


def test_a_held_command_is_carried_out_by_a_click(home, app, person, host):
    person.decide(host, "create_draft", "block")
    home.run("unblock", "mail", "create_draft", code=1)
    window = app.window("command").wait("create_draft")
    assert "create_draft" not in host.tools()
    window.click("Carry it out")
    window.wait_closed()
    until(lambda: "create_draft" in host.tools(), "the tool to be listed again")


def test_the_switch_in_the_window_lets_commands_approve(app, person, host):
    window = MainWindow.open(app, "Settings").wait("Start at login")
    window.click("Let commands in a terminal approve")
    window.confirm("Turn on")
    until(lambda: window.script("return document.querySelector('input:checked')"), "the switch")
    assert person.decide(host, "create_draft", "once").ok


@pytest.fixture
def acknowledged(approved):
    """Until create_draft is acknowledged it asks, whatever the profile allows."""
    tray.click("Revoke all")
    tray.wait("No approvals")


@pytest.fixture
def edit(home, app, acknowledged):
    """The window for an edit that lets create_draft run unasked."""
    home.write_profile(ALLOW, reload=False)
    tray.click("Review an edit of your rules")
    return app.window("edited rules").wait('allow = ["create_draft"]')


def test_an_edit_that_widens_waits_for_a_click(edit, person, notes, host):
    assert person.is_asked(host, "create_draft")
    notes.wait("Your rules were edited")
    edit.click("Accept the edit")
    edit.wait_closed()
    assert host.call("create_draft").ok
    notes.wait_gone("Your rules were edited")


def test_an_edit_that_is_undone_never_applies(edit, home, person, host):
    edit.click("Undo the edit")
    edit.wait_closed()
    file = home.profile_file()
    assert not file.exists() or "allow" not in file.read_text()
    assert person.is_asked(host, "create_draft")


def test_an_edit_made_while_the_app_was_off_waits_too(home, app, notes, person, mail, acknowledged):
    home.quit()
    home.write_profile(ALLOW)
    app.start()
    notes.wait("Your rules were edited")
    assert person.is_asked(home.connect(mail), "create_draft")


def test_a_secret_asks_before_its_first_use_and_after_a_command_replaces_it(idle_app, home, person):
    server = home.mock()
    home.write_profile(profile(server, env={"AUTH": "${TOKEN}"}))
    app = idle_app.start()
    for value in ["the first value", "the second value"]:
        home.run("secret", "set", "TOKEN", input=value)
        host = home.launch()
        question = person.question(kind="launch")
        assert question["arguments"]["secrets"] == ["TOKEN"]
        person.answer(question, "server", code=1)
        app.window().wait("TOKEN").click("Accept").wait_closed()
        host.handshake()
        assert server.run.env["AUTH"] == value
        host.close()


@pytest.mark.parametrize("has_run", [True, False])
def test_keys_that_the_person_has_moved_raise_no_question(idle_app, home, person, server, has_run):
    key = "correct-horse-battery-staple"
    config = Config(home, mail=stdio(server, env={"CLIENT_SECRET": key}))
    home.run("protect", "--yes")
    app = idle_app.start()
    if has_run:
        config.connect().close()
    home.run("protect", "--move-keys", "--yes", code=1)
    app.window("command").click("Carry it out").wait_closed()
    assert key not in config.text and config.connect().listed
    assert server.run.env["CLIENT_SECRET"] == key and person.pending() == []
