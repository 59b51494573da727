"""The Servers view: rules for each tool, and adding, disabling and removing servers."""

import json
import shlex
import tomllib

import pytest
from desk.main_window import MainWindow

from rig.configs import Config, stdio
from rig.profiles import profile
from rig.remote import self_signed
from rig.waiting import until


@pytest.fixture
def window(app, host):
    return MainWindow.open(app).server("mail").wait("create_draft")


def rules(home):
    file = home.profile_file()
    return file.read_text() if file.exists() else ""


def test_each_choice_for_a_tool_has_its_result(window, home, host, person):
    window.assert_accessible()
    window.choose("Allow", "create_draft").wait("may run without asking").assert_accessible()
    window.confirm("Allow").wait("Runs without asking")
    assert host.call("create_draft").ok
    window.choose("Ask until approved", "create_draft").wait_gone("Runs ")
    assert person.is_asked(host, "create_draft")
    window.choose("Ask every time", "create_draft")
    pressed = "return [...document.querySelectorAll('[aria-pressed=true]')].map((b) => b.innerText)"
    until(lambda: "Ask every time" in window.script(pressed), "the choice to be shown")
    assert 'consent_required = ["create_draft"]' in rules(home)
    window.choose("Hide", "create_draft").wait("The AI does not see it")
    until(lambda: "create_draft" not in host.tools(), "the tool to leave the list")


def test_a_widening_needs_its_dialog_and_enter_does_not_confirm(window, home):
    edit = {"kind": "tool", "server": "mail", "tool": "create_draft", "choice": "allow"}
    request = {"apply_edit": {"profile": "default", "edit": edit, "plan": None}}
    assert "needs confirming" in window.invoke("ask", request=request)
    window.choose("Allow", "create_draft").wait("may run without asking")
    window.type("Tab", "Tab")
    assert window.script("return document.activeElement.innerText") == "Allow"
    window.press("Return", "Escape")
    until(lambda: not window.has_dialog, "the dialog to close")
    assert window.heading == "mail" and "allow" not in rules(home)


def test_a_glob_in_the_way_is_named(window, home):
    home.write_profile('[mcp_servers.mail.tools]\nexclude = ["create_*"]\n')
    window.wait("The AI does not see it").choose("Allow", "create_draft")
    window.wait('the exclude rule "create_*" covers it')


def test_an_outside_edit_that_waits_is_never_swept_in(window, home, host, person):
    edit = '[mcp_servers.mail.tools]\nallow = ["create_draft"]\n'
    home.write_profile(edit, reload=False)
    window.choose("Hide", "search_messages").wait("Decide on it first")
    assert rules(home) == edit and person.is_asked(host, "create_draft")


def test_a_server_is_disabled_enabled_and_removed(window, home, host):
    for tab, text in [("Connection", "How it starts"), ("History", "first seen"), ("Log", "Its l")]:
        window.choose(tab).wait(text).assert_accessible()
    window.choose("Turn off").wait("Turn on…")
    assert home.status()["state"] == "disabled"
    window.choose("Turn on…").confirm("Turn on")
    until(lambda: not host.ask("tools/list").failed, "the server to be back")
    assert "create_draft" in host.tools()
    window.wait("running")
    window.choose("Remove…").confirm("Remove")
    assert window.heading == "Servers" and "mcp_servers.mail" not in rules(home)


def test_an_added_server_shows_hosts_only_its_picked_tools(app, host, home):
    window = MainWindow.open(app, "Servers")
    window.assert_accessible()
    window.choose("Add a server").fill("Name", "second").fill("Command", "'unclosed")
    window.choose("Continue…").wait("never closed").assert_accessible()
    window.fill("Command", shlex.join(map(str, home.mock().command)))
    window.choose("Continue…").confirm("Add and start").wait("create_draft").assert_accessible()
    window.click("Keep")
    window.wait("The AI does not see it")
    listed = home.connect(server="second").listed
    assert "search_messages" in listed and "create_draft" not in listed


def test_a_server_is_added_with_its_time_outs_and_no_filter(app, home, server):
    window = MainWindow.open(app).choose("Done").go("Servers")
    window.choose("Add a server").fill("Name", "mail")
    window.fill("Command", shlex.join(server.command)).fill("Seconds to start", "90")
    window.fill("Seconds for a call", "2m").choose("Continue…").wait("time-out for a call is not")
    assert rules(home) == ""
    window.fill("Seconds for a call", "45.5").choose("Continue…").confirm("Add and start")
    window.choose("Keep all, and later ones…").confirm("Keep them all").wait("Asks you first")
    written = tomllib.loads(rules(home))["mcp_servers"]["mail"]
    assert (written["timeout"], written["connect_timeout"]) == (45.5, 90) and "tools" not in written
    assert {tool["standing"] for tool in home.json("tools", "mail", "--offline")} == {
        "acknowledged"
    }


def test_plain_http_and_a_certificate_are_trusted_only_after_a_warning(app, home, serve_web):
    web = serve_web(tls=self_signed(certificate := home.work / "ca.pem"))
    window = MainWindow.open(app).choose("Done").go("Servers").choose("Add a server")
    window.fill("Name", "mail").fill("Command", web.url.replace("https:", "http:"))
    window.choose("Allow an unencrypted connection, even to another computer").choose("Continue…")
    window.wait("may travel to mail unencrypted").confirm("Cancel")
    window.fill("Command", web.url).fill("Certificates", str(certificate)).choose("Continue…")
    window.wait(f"the certificates in {certificate}").confirm("Add and start").wait("create_draft")
    written = tomllib.loads(rules(home))["mcp_servers"]["mail"]
    assert written == {"url": web.url, "ca_file": str(certificate)}


def test_an_imported_key_goes_to_the_keyring_and_is_never_shown(app, host, home):
    key = "correct-horse-battery-staple"
    config = {"mcpServers": {"second": stdio(["notes-server"], env={"API_TOKEN": key})}}
    config["mcpServers"]["third"] = stdio(["other-server"])
    window = MainWindow.open(app, "Servers").choose("Paste settings")
    window.fill("Settings to copy", json.dumps(config)).fill("Only these", "second, fourth")
    window.choose("Continue…").wait("no server fourth. It has second and third")
    window.fill("Only these", "second").choose("Continue…").wait("second runs: notes-server")
    assert key not in window.script("return document.querySelector('dialog').innerText")
    window.confirm("Import").wait("not running")
    assert "${SECOND_API_TOKEN}" in rules(home) and key not in rules(home)
    assert "third" not in rules(home)


def test_a_new_server_ends_in_an_app_with_its_key_and_no_question(idle_app, home, server, person):
    key = "correct-horse-battery-staple"
    config = Config(home, "claude-desktop")
    window = MainWindow(idle_app.start().window(None)).choose("Done").go("Servers")
    window.choose("Add a server").fill("Name", "mial").fill("Command", "no-such-program")
    window.fill("Keys and settings", f"API_TOKEN={key}").choose("Continue…")
    window.confirm("Add and start").wait("could not be started").choose("Edit")
    window.fill("Name", "mail").fill("Command", shlex.join(server.command)).choose("Continue…")
    window.confirm("Add and start").wait("create_draft").click("Keep 2 tools")
    window.wait("no AI app has this server yet").assert_accessible()
    window.choose("Add to Claude Desktop…").wait('"connect"')
    assert config.text == config.original
    window.choose("Add").wait("Restart Claude Desktop")
    assert "search_messages" in config.connect().listed and server.run.env["API_TOKEN"] == key
    window.wait("Connected").confirm("Done").wait_gone("no AI app has")
    assert person.pending() == [] and [row["name"] for row in home.json("list")] == ["mail"]
    window.choose("Connection").choose("Take out of Claude Desktop…").choose("Take out")
    window.wait("Restart Claude Desktop")
    assert json.loads(config.text) == {"mcpServers": {}}


def test_a_server_is_edited_and_keeps_its_rules_and_a_key_that_was_masked(idle_app, home, server):
    key = "correct-horse-battery-staple"
    home.write_profile(profile(server, env={"API_TOKEN": key}, exclude=["create_draft"]))
    home.run("test", "mail")
    window = MainWindow.open(idle_app.start()).server("mail").choose("Connection").choose("Edit…")
    shown = window.wait("Edit mail").script("return document.querySelector('textarea').value")
    assert shown == "API_TOKEN=[masked]"
    window.fill("Keys and settings", "OTHER=[masked]").choose("Continue…").wait("that key again")
    window.fill("Keys and settings", shown).fill("Command", shlex.join([*server.command, "a b"]))
    window.choose("Continue…").confirm("Save").wait("The AI does not see it")
    assert "create_draft" not in home.connect().listed
    assert server.run.args == ["a b"] and server.run.env["API_TOKEN"] == key
    assert key not in rules(home)
