"""Backing out of the tool picker takes back what adding the server did, and nothing else."""

import shlex
import tomllib

import pytest
from desk.main_window import MainWindow

from rig.tools import FULL_MAIL
from rig.waiting import until

RULES = '# Mine.\n[mcp_servers.mail.tools]\nexclude = ["send_*"] # Never.\n'


def add(app, name, server, variables=""):
    window = MainWindow.open(app, "Servers").choose("Add a server").fill("Name", name)
    window.fill("Command", shlex.join(map(str, server.command))).fill(
        "Keys and settings", variables
    )
    return window.choose("Continue…").confirm("Add and start").wait("Pick the tools")


def back_out(window):
    window.click("Do not add it")
    until(lambda: window.heading == "Servers", "the list of servers")


@pytest.mark.parametrize("meanwhile", ["", '\n[mcp_servers.other.tools]\nexclude = ["a"]\n'])
def test_the_rules_and_the_record_that_a_name_had_stay(app, home, host, meanwhile):
    home.write_profile(RULES)
    tools = home.json("tools", "mail", "--offline")
    host.close()
    window = add(app, "mail", home.mock(FULL_MAIL), "API_TOKEN=correct-horse-battery-staple")
    until(lambda: home.json("pending"), "the question about its new launch line")
    home.write_profile(home.profile_file().read_text() + meanwhile)
    back_out(window)
    text = home.profile_file().read_text()
    assert tomllib.loads(text) == tomllib.loads(RULES + meanwhile) and (meanwhile or text == RULES)
    assert tools and home.json("tools", "mail", "--offline") == tools
    assert home.changes() == {} and "API_TOKEN" not in home.run("secret", "list").stdout
    until(lambda: not home.json("pending"), "the question to go")


def test_a_new_name_leaves_nothing_behind(app, home, host):
    back_out(add(app, "second", home.mock()).wait("create_draft"))
    assert [server["name"] for server in home.json("status")["servers"]] == ["mail"]
