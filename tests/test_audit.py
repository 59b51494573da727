"""The audit log: what it records, how it is read, and that tampering shows."""

import contextlib
import csv
import datetime
import io
import json
import sqlite3
import subprocess

import pytest

from rig.files import holding
from rig.server import leave_open, text_result
from rig.waiting import until


def calls(home, *flags):
    return [row for row in home.json("audit", *flags) if row["kind"] == "call"]


def test_every_call_leaves_one_row_whatever_became_of_it(gate, full_server, person):
    full_server.on_call["read_message"] = lambda *_: {**text_result("gone"), "isError": True}
    host = gate.acknowledged(full_server, allow=["effect:read"], exclude=["forward"])
    host.call("search_messages", {"query": "tea"})
    host.call("read_message")
    person.decide(host, "create_draft", "once")
    person.decide(host, "send_message", "deny")
    host.call("forward")
    host.call("no_such_tool")
    host.start_call("delete_message").cancel()
    host.settle()

    rows = calls(gate)
    assert [row["tool"] for row in rows] == [
        "search_messages",
        "read_message",
        "create_draft",
        "send_message",
        "forward",
        "no_such_tool",
        "delete_message",
    ]
    allowed, failed, _, denied, hidden, *_ = rows
    assert (allowed["profile"], allowed["server"]) == ("default", "mail")
    assert (allowed["host"], allowed["arguments"]) == ("test-host", {"query": "tea"})
    assert "allow" in allowed["reason"] and "exclude" in hidden["reason"]
    assert allowed["duration_ms"] >= 0
    assert allowed["decision"] != denied["decision"]
    assert allowed["outcome"] != failed["outcome"]
    assert len({row["session"] for row in rows}) == 1
    assert datetime.datetime.fromisoformat(allowed["time"]).tzinfo


def test_the_row_is_written_before_the_call_is_forwarded(gate, server):
    server.on["tools/call"] = lambda run, call: gate.gate.kill()
    host = gate.trusted(server)
    assert host.call("create_draft").failed
    assert [row["tool"] for row in calls(gate)] == ["create_draft"]
    gate.run("audit", "verify")


def test_acknowledgements_grants_revocations_and_rules_are_recorded(gate, server, person):
    host = gate.trusted(server)
    gate.write_profile('mode = "ask"\n')
    person.decide(host, "create_draft", "tool", always=True)
    gate.run("revoke", "mail")
    kinds = {row["kind"] for row in gate.json("audit")}
    assert kinds >= {"acknowledgement", "grant", "revocation", "rules"}


def test_values_under_secret_like_keys_are_never_stored(gate, server):
    arguments = {"query": "tea", "password": "hush-1", "more": [{"apiKey": "hush-2"}]}
    gate.trusted(server).call("search_messages", arguments)
    assert server.calls[0].params["arguments"] == arguments
    assert calls(gate)[0]["arguments"]["query"] == "tea"
    assert holding(gate.path, "hush-") == []


def test_rows_are_filtered_by_server_tool_decision_and_time(gate, server, person):
    mail, other = gate.connect(server), gate.connect(gate.mock(), server="other")
    person.decide(mail, "search_messages", "once")
    person.decide(mail, "create_draft", "deny")
    person.decide(other, "read_message", "once")

    def tools(*flags):
        return [row["tool"] for row in calls(gate, *flags)]

    _, second, third = calls(gate)
    assert tools("--server", "other") == ["read_message"]
    assert tools("--tool", "*_message*") == ["search_messages", "read_message"]
    assert tools("--decision", second["decision"]) == ["create_draft"]
    assert tools("--since", second["time"], "--until", third["time"]) == ["create_draft"]
    assert len(tools("--since", "1h")) == 3
    assert tools("--server", "x' OR '1'='1") == []
    gate.run("audit", "--since", "whenever", code=2)


def test_exports_hold_every_row_and_no_formula(gate, server):
    host = gate.acknowledged(server, mode="trust")
    names = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", 'a,"b"\nc']
    for name in names:
        host.call(name)
    lines = gate.run("audit", "--jsonl").stdout.splitlines()
    assert [json.loads(line) for line in lines] == gate.json("audit")

    table = list(csv.DictReader(io.StringIO(gate.run("audit", "--csv").stdout)))
    assert len(table) == len(lines)
    assert "'=1+1" in [row["tool"] for row in table]
    cells = [cell for row in table for cell in row.values()]
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@", "\t", "\r"))] == []


def test_follow_prints_a_call_as_it_happens(gate, server):
    host = gate.trusted(server)
    follower = gate.spawn(gate.command("audit", "--follow", "--jsonl"), stdout=subprocess.PIPE)
    rows = map(json.loads, follower.stdout)
    next(rows)
    host.call("create_draft")
    assert next(row for row in rows if row["kind"] == "call")["tool"] == "create_draft"
    follower.kill()


def test_a_call_still_running_is_already_in_the_log(gate, server):
    server.on["tools/call"] = leave_open
    gate.trusted(server).start_call("create_draft")
    server.expect("tools/call")
    assert [row["tool"] for row in calls(gate)] == ["create_draft"]


def tamper(home, statement, row):
    with contextlib.closing(sqlite3.connect(home.path / "askfirst.db")) as database, database:
        assert database.execute(statement, [row]).rowcount


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE audit SET tool = 'read_message' WHERE id = ?",
        "DELETE FROM audit WHERE id = ?",
        "DELETE FROM audit WHERE id >= ?",
    ],
)
def test_verify_names_the_first_bad_row_and_later_calls_do_not_hide_it(gate, server, statement):
    host = gate.trusted(server)
    for _ in range(12):
        host.call("create_draft")
    gate.run("audit", "verify")
    row = calls(gate)[6]["row"]
    host.close()
    gate.quit()

    tamper(gate, statement, row)
    assert f"row {row} " in gate.run("audit", "verify", code=1).output.lower()
    gate.serve()
    host = gate.connect(server)
    for _ in range(12):
        host.call("create_draft")
    gate.run("audit", "verify", code=1)


def test_retention_drops_the_oldest_rows_and_the_chain_still_verifies(gate, server):
    gate.run("audit", "retention", "--megabytes", "1")
    host = gate.trusted(server)
    for number in range(700):
        host.call("search_messages", {"n": number, "query": "some words " * 300})
    until(lambda: calls(gate)[0]["arguments"]["n"] > 0, "the oldest rows to be dropped")
    assert calls(gate)[-1]["arguments"]["n"] == 699
    gate.run("audit", "verify")


def test_a_call_that_becomes_a_task_has_the_tasks_outcome(gate, server):
    server.on_call["create_draft"] = lambda *_: {"task": {"taskId": "t", "status": "working"}}
    server.on["tasks/get"] = lambda *_: {"taskId": "t", "status": "failed"}
    host = gate.trusted(server)
    host.start("tools/call", {"name": "create_draft", "task": {}}, id="used twice").reply()
    assert host.start("tools/call", {"name": "read_message"}, id="used twice").reply().ok
    host.ask("tasks/get", {"taskId": "t"})
    outcomes = {"create_draft": "error", "read_message": "ok"}
    until(lambda: {row["tool"]: row["outcome"] for row in calls(gate)} == outcomes, "the outcomes")
