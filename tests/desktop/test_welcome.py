"""The first start, and the Hosts view."""

from pathlib import Path

import pytest
from desk.main_window import MainWindow

from rig.configs import Config, stdio
from rig.waiting import until


@pytest.fixture
def first_start(idle_app, home):
    config = Config(home, "claude-desktop", mail=stdio(home.mock()))
    app = idle_app.start()
    return app, config, MainWindow(app.window(None)).wait("The change to")


def test_one_click_protects_and_the_first_connection_is_ticked(first_start):
    _, config, window = first_start
    assert "Claude Desktop" in window.text and config.text == config.original
    window.assert_accessible()
    window.choose("Protect").wait("Restart Claude Desktop").wait("nothing is asked twice")
    assert "Connected" not in window.text
    config.connect()
    window.wait("Connected").assert_accessible()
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
    folder = Path(home.env["HOME"]) / ".config/autostart"
    window = MainWindow.open(app, "Settings").choose("Start at login")
    until(lambda: window.script("return document.querySelector('input:checked')"), "the switch")
    [entry] = folder.iterdir()
    assert f'askfirst-tray" "--home" "{home.path}"\n' in entry.read_text()
    window.choose("Start at login")
    until(lambda: not entry.exists(), "the entry to go")
