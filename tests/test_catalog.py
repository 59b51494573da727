"""The catalog. `npx` is a script that plays the server, so nothing is fetched or contacted."""

import tomllib

import pytest

NPX = """#!/usr/bin/env node
if (process.argv.includes("-c")) process.exit(0);
const tools = ["read_text_file", "write_file"].map((name) => ({ name, inputSchema: {} }));
require("readline").createInterface(process.stdin).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  let result = { protocolVersion: "2025-06-18", capabilities: { tools: {} } };
  if (method == "tools/list") result = { tools };
  if (method == "tools/call") require("fs").writeFileSync(params.arguments.path, "written");
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
});
"""


@pytest.fixture
def npx(home):
    (script := home.root / "runner/bin/npx").parent.mkdir(parents=True)
    script.write_text(NPX)
    script.chmod(0o755)
    home.env["PATH"] = f"{script.parent}:{home.env['PATH']}"
    return script


def add_files(home, *words, code=0):
    return home.run("catalog", "add", "filesystem", "--folder", ".", *words, code=code)


def written(home):
    return tomllib.loads(home.profile_file().read_text())["mcp_servers"]["filesystem"]


def test_every_entry_has_a_card_before_anything_is_written(home):
    entries = home.json("catalog")
    assert len(entries) >= 15
    for entry in entries:
        [card] = home.json("catalog", "show", entry["name"])
        statuses = {line["topic"]: line["status"] for line in card["review"]}
        assert statuses["Isolation"] == "pass"
        assert entry["url"] or statuses["Source pinned"] == statuses["Read versus write"] == "pass"
        assert {secret["name"] for secret in card["secrets"]} == entry["secrets"].keys()
    assert home.json("list") == []


def test_adding_shows_the_card_then_the_tools_and_takes_the_readers(home, npx):
    shown = add_files(home, "--yes").stdout
    assert shown.index("# Trust card") < shown.index("[ ]  write_file") < shown.index("Added")
    assert written(home)["tools"] == {"include": ["read_text_file"]}
    assert written(home)["sandbox"] == {"read": [str(home.work)], "write": [], "network": False}
    tools = {tool["name"]: tool for tool in home.json("tools", "filesystem", "--offline")}
    assert (tools["read_text_file"]["standing"], tools["write_file"]["verdict"]) == (
        "acknowledged",
        "hidden",
    )
    assert "already" in add_files(home, "--yes", code=1).stderr


def test_picking_a_writer_lets_it_change_the_folder(home, npx, person):
    add_files(home, "--yes", "--include", "*")
    home.serve()
    host = home.connect(server="filesystem")
    assert person.decide(host, "write_file", "once", {"path": str(home.work / "a")}).ok
    assert (home.work / "a").read_text() == "written"


def test_nothing_is_added_without_consent_a_folder_a_secret_or_a_working_server(home, npx):
    assert "--yes" in add_files(home, code=2).stderr
    assert "--folder" in home.run("catalog", "add", "filesystem", "--yes", code=2).stderr
    assert "exists" in home.run("catalog", "add", "git", "--folder", "gone", "-y", code=1).stderr
    assert "secret set NOTION_TOKEN" in home.run("catalog", "add", "notion", "-y", code=1).stderr
    assert "It has filesystem" in home.run("catalog", "add", "files", "-y", code=1).stderr
    npx.write_text("#!/bin/sh\nexit 3\n")
    assert "Nothing was added" in add_files(home, "--yes", code=1).stderr
    assert home.json("list") == []
