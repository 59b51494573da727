"""The trust card and the catalog, in the main window. `npx` is a script, so nothing is fetched."""

import json
import shlex
import tomllib
from pathlib import Path

from desk.main_window import MainWindow

from rig.evidence import card, statuses
from rig.profiles import profile
from rig.waiting import until

# A catalog's server is confined, and so cannot reach a mock's socket.
FILE_SERVER = """#!/usr/bin/env node
if (process.argv.includes("-c")) process.exit(0);
const tools = ["read_text_file", "write_file"].map((name) => ({ name, inputSchema: {} }));
const greeting = { protocolVersion: "2025-06-18", capabilities: { tools: {} } };
require("readline").createInterface(process.stdin).on("line", (line) => {
  const { id, method } = JSON.parse(line);
  const result = method == "tools/list" ? { tools } : greeting;
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
});
"""


def install_npx(home, script):
    (npx := home.root / "runner/bin/npx").parent.mkdir(parents=True)
    npx.write_text(script)
    npx.chmod(0o755)
    home.env["PATH"] = f"{npx.parent}:{home.env['PATH']}"


def settings(home, server):
    return tomllib.loads(home.profile_file().read_text())["mcp_servers"][server]


def trust_card(app):
    return MainWindow.open(app).server("mail").choose("Safety").wait("Your notes")


def test_the_trust_card_runs_a_check_that_calls_nothing_and_is_saved(app, home, mail, host):
    window = trust_card(app)
    window.assert_accessible()
    window.choose("Check").wait("Check again")
    assert "pass" in json.dumps(card(home)["check"])
    assert mail.ran == []
    window.choose("Save this page").wait("Saved as")
    saved = (Path(home.env["HOME"]) / "askfirst-trust-card.md").read_text()
    assert saved.startswith("# Trust card: mail") and "Poisoned result" in saved


def test_the_version_in_use_is_offered_and_only_an_exact_one_is_pinned(idle_app, home, server):
    install_npx(home, f'#!/bin/sh\nexec {shlex.join(server.command)} "$@"\n')
    cache = home.root / "user/.npm/_npx/1"
    (package := cache / "node_modules/@example/mail").mkdir(parents=True)
    (cache / "package.json").write_text(json.dumps({"_npx": {"packages": ["@example/mail"]}}))
    (package / "package.json").write_text(json.dumps({"version": "1.4.2"}))
    home.write_profile(profile(["npx", "@example/mail"]))
    home.run("test", "mail")

    window = trust_card(idle_app.start()).wait("It runs version 1.4.2 now")
    window.assert_accessible()
    window.choose("Pin…").wait("Pin mail to 1.4.2?").confirm("Cancel")
    window.fill("Version", "latest").choose("Pin…").choose("Pin").wait("exact version")
    assert settings(home, "mail")["args"] == ["@example/mail"]
    window.confirm("Cancel").fill("Version", "1.4.2").choose("Pin…").confirm("Pin")
    window.wait_gone("may run another").wait_gone("is not pinned")
    assert settings(home, "mail")["args"] == ["@example/mail@1.4.2"]
    assert statuses(home)["Source pinned"] == "pass"
    window.choose("Test").wait("It listed 3 tools")
    assert server.run.args == ["@example/mail@1.4.2"]


def test_an_example_call_is_saved_tried_tested_and_deleted(idle_app, home, server):
    home.write_profile(profile(server))
    home.run("test", "mail")
    home.run("ack", "mail")
    window = trust_card(idle_app.start()).fill("Example call", "read_message")
    window.fill("Details of the call", "{").choose("Save…").choose("Save and try").wait(
        "JSON object"
    )
    assert card(home)["example"] is None
    window.confirm("Cancel").fill("Details of the call", '{"id": "7"}').fill(
        "The result must", "ran read"
    )
    window.choose("Save…").wait("unasked")
    assert server.ran == []
    window.confirm("Save and try").wait("read_message worked").assert_accessible()
    assert [call.params["arguments"] for call in server.calls] == [{"id": "7"}]
    assert card(home)["example"]["expect"] == "ran read" and home.json("grants") == []
    window.choose("Test").wait("its example call works")
    window.choose("Delete").wait_gone("The result must contain")
    assert card(home)["example"] is None


def test_a_catalog_entry_shows_its_card_and_is_added_with_its_readers(idle_app, home):
    install_npx(home, FILE_SERVER)
    [entry] = (entry for entry in home.json("catalog") if entry["name"] == "filesystem")
    window = MainWindow.open(idle_app.start()).choose("Done").go("Servers")
    window.choose("Catalog").wait("own makers").assert_accessible()
    window.choose("View", entry["title"]).wait("What it is and does").assert_accessible()
    window.fill(entry["folder"], "nowhere").choose("Add and pick tools…").choose("Add and start")
    window.wait("not the full path of a folder")
    assert home.json("list") == []
    window.confirm("Cancel").give_folder("Choose a folder…", home.work)
    typed = "return desk.find({label: arguments[0]}).control.value"
    until(lambda: window.script(typed, entry["folder"]) == str(home.work), "the chosen folder")
    window.choose("Add and pick tools…")
    window.confirm("Add and start").wait("write_file").choose("Keep 1 tool")
    window.wait("The AI does not see it")
    written = settings(home, "filesystem")
    assert written["tools"] == {"include": ["read_text_file"]}
    assert written["sandbox"] == {"read": [str(home.work)], "write": [], "network": False}
    assert list(home.connect(server="filesystem").listed) == ["read_text_file"]


def test_a_fix_is_a_button_and_its_keys_and_commands_are_folded_away(idle_app, home, server):
    home.write_profile(profile(server))
    home.run("test", "mail")
    window = trust_card(idle_app.start())
    for word in ["tools.include", "askfirst ", "stdio", "profile", "host", "`"]:
        assert word not in window.text
    window.give_folder("Keep it to one folder…", home.work).wait("only the folders that it was")
    assert settings(home, "mail")["sandbox"]["write"] == [str(home.work)]
    window.choose("Connection").choose("Lift the limit…").confirm("Lift the limit")
    assert "sandbox" not in settings(home, "mail")
    window.choose("Safety").choose("Choose for each tool").wait("Ask every time")
