"""The first start, and the Hosts view."""

import shutil
from pathlib import Path

import pytest
from desk.main_window import MainWindow

from rig.configs import Config, stdio
from rig.home import TRAY
from rig.waiting import DEADLINE, until


def autostart(home):
    return Path(home.env["HOME"]) / ".config/autostart"


@pytest.fixture
def first_start(idle_app, home):
    config = Config(home, "claude-desktop", mail=stdio(home.mock()))
    app = idle_app.start()
    return app, config, MainWindow(app.window(None)).wait("The change to")


def test_one_click_protects_and_the_first_connection_is_ticked(first_start, home):
    _, config, window = first_start
    assert "Claude Desktop" in window.text and config.text == config.original
    window.assert_accessible()
    window.choose("Protect").wait("Restart Claude Desktop").wait("nothing is asked twice")
    assert "Connected" not in window.text
    config.connect()
    window.wait("It will ask you before").assert_accessible()
    assert "Connected" in window.text and any(autostart(home).iterdir())
    assert window.heading == "Askfirst is connected" and "Restart" not in window.text
    window.choose("Done").wait("Nothing yet today")


def test_one_apps_connection_ticks_no_other_that_shares_its_server(idle_app, home, server):
    claude, _ = (Config(home, host, mail=stdio(server)) for host in ("claude-desktop", "cursor"))
    window = MainWindow(idle_app.start().window(None)).choose("Protect")
    window.wait("Restart Claude Desktop and Cursor.")
    host = claude.launch()
    host.info["name"] = "claude-ai"
    host.handshake().tools()
    window.wait("Restart Cursor. Until then")
    assert window.text.count("Connected") == 1


def test_the_welcome_comes_once_and_declining_it_edits_nothing(first_start, home):
    app, config, window = first_start
    window.choose("Not now").wait("Nothing yet today")
    home.quit()
    MainWindow.open(app.start()).wait("Nothing yet today")
    assert config.text == config.original


def test_unprotect_everything_restores_what_a_switch_protected(first_start):
    _, config, window = first_start
    window.choose("Not now").wait("Nothing yet today").go("AI apps").wait("0 of 1 server protected")
    window.assert_accessible()
    window.choose("Claude Desktop").wait('"connect"').assert_accessible()
    assert config.text == config.original
    window.choose("Protect").wait("Restart Claude Desktop").confirm("Done")
    window.wait("1 of 1 server protected").go("Settings").choose("Unprotect everything…")
    window.wait("reached directly").choose("Unprotect").wait("Restart Claude Desktop")
    assert config.text == config.original


def test_the_toast_for_an_unwrapped_server_opens_hosts(first_start, home, notes):
    _, config, window = first_start
    window.choose("Protect").wait("Restart Claude Desktop")
    config.write({"mail": config.entry(), "files": stdio(home.mock())})
    notes.click("Protect…")
    window.wait("1 of 2 servers protected")


def test_start_at_login_is_an_autostart_entry_for_this_home(app, host, home):
    window = MainWindow.open(app, "Settings").choose("Start at login")
    until(lambda: window.script("return document.querySelector('input:checked')"), "the switch")
    [entry] = autostart(home).iterdir()
    assert f'askfirst-tray" "--at-login" "--home" "{home.path}"\n' in entry.read_text()
    window.choose("Start at login")
    until(lambda: not entry.exists(), "the entry to go")


def test_all_is_not_well_while_start_at_login_is_off(first_start, home):
    _, config, window = first_start
    window.click("Also start Askfirst at login")
    window.choose("Protect").wait("Restart Claude Desktop")
    config.connect()
    window.wait("Almost there")
    assert not autostart(home).exists()
    window.choose("Start at login").wait("It will ask you before")


def test_all_is_not_well_while_notifications_cannot_be_shown(first_start, notes):
    _, config, window = first_start
    window.wait("Notifications are allowed")
    notes.stop_service()
    window.wait("Notifications cannot be shown here").assert_accessible()
    window.choose("Protect").wait("Restart Claude Desktop")
    config.connect()
    window.wait("Almost there")
    notes.start_service()
    window.wait("It will ask you before")


def test_a_running_claude_is_to_be_quit_first(first_start, home):
    _, _, window = first_start
    claude = home.spawn([shutil.copy(shutil.which("sleep"), home.work / "claude-desktop"), "600"])
    try:
        window.wait("Quit Claude Desktop first")
        assert window.has("Protect anyway")
    finally:
        claude.kill()
        claude.wait()
    window.wait_gone("Quit Claude Desktop first")
    assert not window.has("Protect anyway")


def test_a_config_that_is_written_back_can_be_protected_again(first_start):
    _, config, window = first_start
    window.choose("Protect").wait("Restart Claude Desktop")
    config.path.write_text(config.original)
    window.wait("has put its old settings back")
    assert window.heading == "The change was undone"
    window.choose("Protect again").wait("The change to").choose("Protect").wait("One step is left")
    assert "connect" in config.entry()["args"]


def test_a_file_home_is_named_and_one_click_moves_it_with_nothing_lost(idle_app, home, server):
    home.run("secret", "set", "TOKEN", input="s3cret-value", env={"ASKFIRST_STORE": "file"})
    home.serve()
    assert home.person.decide(home.connect(server), "create_draft", "tool", always=True).ok
    home.quit()
    window = MainWindow.open(idle_app.start(), "Settings").wait("in a plain file")
    window.assert_accessible()
    window.choose("Move them").wait("go into your computer's password store")
    assert not (home.path / "vault.json").exists()

    # The tray's menu is not there on every desktop.
    window.script("desk.find({label: 'Quit Askfirst'}).click()")
    home.gate.wait(DEADLINE)
    idle_app.start()
    assert home.connect(server).call("create_draft").ok
    assert home.json("secret", "list") == [{"name": "TOKEN"}]
    home.run("audit", "verify")


def test_with_no_keyring_the_file_stays_in_use_and_moves_when_one_starts(idle_app, home, bus):
    home.env["DBUS_SESSION_BUS_ADDRESS"] = bus.address
    home.run("secret", "set", "TOKEN", input="s3cret-value")
    home.start_gate([str(TRAY)], idle_app.automation())
    home.spawn([str(TRAY)])
    window = MainWindow(idle_app.window(None)).choose("Move them").wait("nothing was moved")
    assert home.json("secret", "list") == [{"name": "TOKEN"}]

    bus.start()
    window.wait("go into your computer's password store")
    assert home.json("secret", "list") == [{"name": "TOKEN"}] and bus.count() > 1
    assert not (home.path / "vault.json").exists()
    home.quit()
