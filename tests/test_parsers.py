"""Damaged input breaks nothing, and other parsers read what is forwarded as Askfirst judged it."""

import contextlib
import json
import socket
import sqlite3
import subprocess

import pytest

from rig.mutants import mutants

pytestmark = pytest.mark.timeout(1200)

SEEDS = [
    '{"jsonrpc":"2.0","id":"ID","method":"tools/call","params":{"name":"read_message",'
    '"arguments":{"id":"a\\n\\u00e9","name":["create_draft",-1.5,{"b":null}]}}}',
    '{"params":{"arguments":{"query":"x"},"name":"search_messages"},"method":"tools/call","id":"ID"}',
    '{"id":"ID","method":"tools/call","params":{"name":"create_draft","arguments":{"subject":"s"}}}',
    '[{"id":"ID","method":"ping","params":{"method":"tools/call","name":"create_draft"}},'
    '{"id":"2ID","method":"tools/call","params":{"name":"read_message"}}]',
]
# Splits lines as Node's own reader does, which also ends one at a carriage return.
NODE = """
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  console.log(JSON.stringify(JSON.parse(line)));
});"""


def parsed(lines):
    """Numbers are read as JavaScript reads them, where one that is too large is written as null."""

    def number(token):
        return float(token) if abs(float(token)) != float("inf") else None

    def refuse(token):
        raise ValueError(f"{token} is not JSON")

    hooks = {"parse_float": number, "parse_int": number, "parse_constant": refuse}
    return [json.loads(line, **hooks) for line in lines]


def tools_called(lines):
    calls = (message for message in parsed(lines) if message.get("method") == "tools/call")
    return [(call["params"]["name"], call["params"].get("arguments") or {}) for call in calls]


def test_python_and_node_read_each_forwarded_call_as_the_audit_log_has_it(gate, server):
    # The mock's own way of answering expects sound requests.
    server.on |= dict.fromkeys(["initialize", "tools/list"], server.answer)
    server.answer = lambda run, message: None if message.get("id") is None else {}
    host = gate.acknowledged(server, mode="unattended")
    for number, line in enumerate(mutants(SEEDS, 3000)):
        host.send(line.replace(b"ID", b"%d" % number))
        if number % 100 == 0:
            host.call("read_message")
    assert host.call("read_message").ok

    lines = server.received.splitlines()
    node = subprocess.run(["node", "-e", NODE], input=server.received, capture_output=True)
    assert node.returncode == 0, node.stderr
    # `askfirst audit` shows half a surrogate pair as a replacement character. The row is exact.
    with contextlib.closing(sqlite3.connect(gate.path / "askfirst.db")) as log:
        rows = log.execute("SELECT tool, arguments FROM audit WHERE decision = 'allowed'")
        judged = [(tool, *parsed([arguments])) for tool, arguments in rows]
    assert {tool for tool, _ in judged} == {"read_message", "search_messages"}
    assert len(judged) > 200
    assert tools_called(lines) == tools_called(node.stdout.splitlines())
    assert tools_called(lines) == judged


def test_damaged_output_from_a_server_reaches_the_host_as_json_or_not_at_all(gate, server):
    host = gate.trusted(server)
    seeds = [
        '{"jsonrpc":"2.0","method":"notifications/message","params":{"data":["a",1]}}',
        '[{"id":"a","method":"roots/list"},{"id":null,"error":{"code":1,"message":"token=a"}}]',
    ]
    for number, line in enumerate(mutants(seeds, 3000)):
        server.run.send(line)
        if number % 500 == 0:
            assert host.call("read_message").ok
    assert host.call("read_message").ok
    assert len(parsed(line.decode() for line in host.lines)) > 200


def converse(home, lines):
    with socket.socket(socket.AF_UNIX) as caller, contextlib.suppress(ConnectionError):
        caller.settimeout(60)
        caller.connect(str(home.path / "gate.sock"))
        caller.sendall(lines)
        caller.shutdown(socket.SHUT_WR)
        return caller.makefile("rb").read()


def test_damaged_lines_on_the_socket_approve_nothing_and_end_nothing(gate, server, person):
    host = gate.acknowledged(server, ask_timeout=1000)
    call = host.start_call("create_draft")
    question = person.question("create_draft")
    about = {"profile": "default", "server": "other", "target": "defined"}
    session = {"session": about | {"origin": {"directory": "/", "env": []}}}
    hellos = [json.dumps({"version": 2, "purpose": purpose}) for purpose in ("control", session)]
    request = json.dumps({"get_overview": {}})
    seeds = [
        f"{hellos[0]}\n{request}",
        f'{hellos[1]}\nS{{"id":1,"method":"initialize"}}\nR\nM{SEEDS[0]}\nM{SEEDS[3]}\nZ',
    ]
    assert question["id"].encode() in converse(gate, seeds[0].encode() + b"\n")
    assert b"\nM" in converse(gate, seeds[1].encode() + b"\n")
    for lines in mutants(seeds, 500):
        converse(gate, lines)
    assert "panicked" not in gate.gate_log and server.ran == []
    person.answer(question, "once")
    assert call.reply().ok
