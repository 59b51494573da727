"""`add`, `remove`, `list`, `tools`, `test`, `import` and `status`."""

import json
import os
import pty
import tomllib

import pytest

from rig.profiles import profile
from rig.server import leave_open
from rig.waiting import DEADLINE, until

COMMENTED = '# My rules.\nmode = "ask"  # for now\n'


def servers(home):
    return tomllib.loads(home.profile_file().read_text(encoding="utf-8-sig")).get("mcp_servers", {})


def test_add_takes_the_readers_and_prints_an_entry_that_works(home, full_server):
    home.write_profile(COMMENTED)
    printed = home.run("add", "mail", "--yes", "--", *full_server.command).stdout
    assert "send_message" in printed
    assert home.profile_file().read_text().startswith(COMMENTED)
    assert not home.has_gate()
    home.await_processes()

    start = printed.index("{")
    entry, _ = json.JSONDecoder().raw_decode(printed[start:])
    entry = entry.get("mcpServers", entry)
    entry = entry.get("mail", entry)
    # A host passes on none of our variables.
    host = home.host([entry["command"], *entry["args"]], env={"ASKFIRST_HOME": ""}).handshake()
    assert list(host.tools()) == ["search_messages", "read_message"]
    assert full_server.ran == []


def test_add_in_a_terminal_starts_with_the_readers_ticked(gate, full_server):
    keyboard, terminal = pty.openpty()
    command = gate.command("add", "mail", "--", *full_server.command)
    adding = gate.spawn(
        command, {"TERM": "xterm"}, stdin=terminal, stdout=terminal, stderr=terminal
    )
    os.close(terminal)
    screen = b""
    while b"delete_message" not in screen:
        screen += os.read(keyboard, 4096)
    os.write(keyboard, b"\n")
    assert adding.wait(DEADLINE) == 0
    os.close(keyboard)
    assert list(gate.connect().listed) == ["search_messages", "read_message"]


def test_a_failed_add_leaves_the_profile_as_it_was(gate, server):
    gate.write_profile(COMMENTED)
    assert "no-such" in gate.run("add", "mail", "--yes", "--", "no-such-program", code=1).output
    assert gate.profile_file().read_text() == COMMENTED

    gate.run("add", "mail", "--yes", "--", *server.command)
    before = gate.profile_file().read_text()
    gate.run("add", "mail", "--yes", "--", "true", code=1)
    assert gate.profile_file().read_text() == before


def test_an_add_that_is_stopped_leaves_the_profile_as_it_was(home, server):
    home.write_profile(COMMENTED)
    server.on["initialize"] = leave_open
    flags = ["--yes", "--env", "API_TOKEN=a-secret-value"]
    adding = home.spawn(home.command("add", "mail", *flags, "--", *server.command))
    until(lambda: server.runs, "the server to start")
    adding.terminate()
    assert adding.wait(DEADLINE) == 1
    assert home.profile_file().read_text() == COMMENTED
    assert home.json("secret", "list") == home.json("list") == []


@pytest.mark.parametrize(
    "flags, chosen",
    [
        ([], []),
        (["--yes"], ["search_messages", "read_message"]),
        (["--yes", "--include", "create_d*"], ["create_draft"]),
    ],
)
def test_an_add_that_is_killed_leaves_no_more_tools_than_were_chosen(
    home, full_server, flags, chosen
):
    full_server.on["initialize"] = leave_open
    keyboard, terminal = pty.openpty()
    command = home.command("add", "mail", *flags, "--", *full_server.command)
    adding = home.spawn(command, stdin=terminal, stderr=terminal)
    full_server.expect("initialize")
    adding.kill()
    adding.wait(DEADLINE)
    os.close(keyboard)
    os.close(terminal)

    del full_server.on["initialize"]
    home.serve()
    assert list(home.connect().listed) == chosen


def test_remove_takes_the_servers_grants_and_keeps_the_comments(gate, server, person):
    gate.write_profile(COMMENTED + profile(server))
    host = gate.connect()
    person.decide(host, "read_message", "tool", always=True)
    gate.run("remove", "mail")
    assert gate.profile_file().read_text().startswith(COMMENTED)
    assert servers(gate) == {}
    assert gate.json("grants") == []
    assert host.call("read_message").failed
    gate.run("remove", "mail", code=1)


def test_list_tools_and_test_work_with_no_gate(home, server):
    home.write_profile(profile(server) + profile(["no-such-program"], name="broken"))
    assert {row["name"] for row in home.json("list")} == {"mail", "broken"}
    assert server.runs == []
    assert {row["name"]: row["effects"] for row in home.json("tools", "mail")} == {
        "search_messages": ["read"],
        "read_message": ["read"],
        "create_draft": ["write"],
    }
    home.run("test", "mail")
    assert "no-such-program" in home.run("test", code=1).output
    assert server.ran == []


def test_status_counts_tools_calls_and_refusals(gate, server, person):
    host = gate.connect(server)
    person.decide(host, "read_message", "tool")
    host.call("read_message")
    person.decide(host, "create_draft", "deny")
    row = gate.status()
    assert (row["transport"], row["state"], row["tools"]) == ("stdio", "running", 3)
    assert (row["calls"], row["refusals"], row["last_error"]) == (2, 1, None)
    assert row["latency_ms"] > 0
    assert gate.json("status")["store"] == "file"


def test_a_hermes_config_is_imported_with_its_filters_and_timeouts(gate, server):
    command, *args = server.command
    (gate.work / "config.yaml").write_text(f"""
model: something else
mcp_servers:
  mail:  # the one that matters
    command: {command}
    args: {json.dumps(args)}
    env:
      API_TOKEN: hush-imported-value
      PORT: 25
    timeout: 30
    connect_timeout: 15
    tools:
      exclude:
        - create_draft
      prompts: false
""")
    gate.run("import", "config.yaml")
    mail = servers(gate)["mail"]
    assert (mail["timeout"], mail["connect_timeout"], mail["tools"]["prompts"]) == (30, 15, False)
    assert "hush-" not in gate.profile_file().read_text()
    assert list(gate.connect().listed) == ["search_messages", "read_message"]
    assert (server.run.env["API_TOKEN"], server.run.env["PORT"]) == ("hush-imported-value", "25")


def test_json_with_a_bom_and_comments_is_imported_once(home):
    entries = '"a b": {"command": "one", "args": ["x//y"],}, // first\r\n"c": {"command": "two"}'
    file = home.work / "mcp.json"
    file.write_text(f'{{"mcpServers": {{{entries}}}}}', encoding="utf-8-sig")
    home.run("import", file)
    before = home.profile_file().read_text()
    assert servers(home) == {"a b": {"command": "one", "args": ["x//y"]}, "c": {"command": "two"}}
    home.run("import", file, code=None)
    assert home.profile_file().read_text() == before


def test_a_file_that_cannot_be_read_imports_nothing(home):
    (home.work / "mcp.json").write_text('{"mcpServers": {"a": {"command": "one"}, "b": ')
    assert "mcp.json" in home.run("import", "mcp.json", code=1).output
    assert home.json("list") == []
