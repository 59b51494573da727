"""What the window says of rules under another name, and of keys that it must not lose."""

from desk.main_window import MainWindow

from rig.configs import Config, stdio
from rig.profiles import profile
from rig.waiting import until

KEY = "hunter2-0123456789"


def test_rules_that_no_server_has_are_pointed_out_until_they_are_mended(app, host, home):
    window = MainWindow.open(app, "Servers")
    home.write_profile(profile(name="mial", forbidden=["email/send_*"], exclude=["create_*"]))
    window.wait("No server is named mial").wait(
        '"email/send_*" holds for nothing. Did you mean mail'
    )
    window.assert_accessible()
    window.server("mial").wait("Did you mean mail?")
    window.choose("Remove…").confirm("Remove").wait_gone("named mial").wait("named email")


def test_a_choice_that_a_namesakes_rule_overrides_is_refused_with_its_name(idle_app, home, server):
    home.write_profile(profile(["mail-server"], exclude=["create_draft"]))
    config = Config(home, mail=stdio(server))
    home.run("protect", "--yes")
    app = idle_app.start()
    config.connect()
    window = MainWindow.open(app).server("mail-cursor").wait("The AI does not see it")
    window.choose("Allow", "create_draft").wait("the rules for mail hold for mail-cursor too")


def test_a_server_with_a_moved_key_is_not_removed(idle_app, home, server):
    Config(home, mail=stdio(server, env={"API_KEY": KEY}))
    home.run("protect", "--move-keys", "--yes")
    app = idle_app.start()
    window = MainWindow.open(app).server("mail").choose("Remove…")
    window.wait("Its rules, approvals").choose("Remove").wait("API_KEY of mail was moved out of")
    assert "API_KEY" in home.profile_file().read_text()


def test_a_remove_from_a_command_waits_whole_for_its_click(idle_app, home, server):
    home.write_profile(before := profile(server))
    app = idle_app.start()
    home.run("remove", "mail", code=1)
    window = app.window("command").wait("remove the server mail")
    assert home.profile_file().read_text() == before
    window.click("Carry it out")
    window.wait_closed()
    assert home.json("list") == []


def test_a_rule_that_only_its_file_can_mend_has_a_button_that_opens_it(idle_app, home, server):
    (opener := home.root / "bin/xdg-open").parent.mkdir()
    opener.write_text(f'#!/bin/sh\nln -s "$1" {home.work}/opened\n')
    opener.chmod(0o755)
    home.write_profile(profile(server, forbidden=["email/send_*"]))
    app = idle_app.start(env={"PATH": f"{opener.parent}:{home.env['PATH']}"})
    MainWindow.open(app, "Servers").choose("Open the rules file")
    until((home.work / "opened").exists, "the file to be opened")
    assert (home.work / "opened").readlink() == home.profile_file()
