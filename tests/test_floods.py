"""Under a flood, the gate stays within 256 MB, and everyone else is still served."""

import contextlib
import itertools
import json
import resource
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from rig.messages import encode
from rig.profiles import profile
from rig.server import leave_open, text_result
from rig.tools import MAIL, tool
from rig.waiting import until

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="reads /proc"),
    pytest.mark.timeout(400),
]

MIB = 1 << 20
CAP = 256 * MIB
LOG = {"jsonrpc": "2.0", "method": "notifications/message", "params": {"data": "x" * 1000}}
CALL = b'{"jsonrpc":"2.0","id":"big","method":"tools/call","params":{"name":"read_message",%s}}\n'


def peak(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) << 10


@pytest.fixture
def bystander(gate):
    """A host in another session. Afterwards it is still served, by a gate that kept to its cap."""
    gate.write_profile(profile(mode="trust"), name="other")
    host = gate.connect(gate.mock(), profile="other")
    gate.run("ack", "mail", profile="other")
    yield host
    assert gate.gate.poll() is None and peak(gate.gate) < CAP
    assert host.call("read_message").ok


@contextlib.contextmanager
def flooding(send):
    """Calls `send` over and over meanwhile."""
    done = threading.Event()

    def flood():
        with contextlib.suppress(OSError, ValueError):
            while not done.is_set():
                send()

    threading.Thread(target=flood, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def keys(count):
    return b",".join(b'"%x":0' % n for n in range(count))


def test_a_host_that_stops_reading_holds_up_only_its_own_server(gate, server, bystander):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    shim = gate.spawn(gate.command("connect", "mail", "--", *server.command), **pipes)
    run, sent = server.next_run(), []
    line = encode({**LOG, "params": {"data": "x" * MIB}})
    with flooding(lambda: sent.append(run.send(line))):
        until(lambda: len(sent) > 2, "the flood")
        assert all(bystander.call("read_message").ok for _ in range(300))
        assert len(sent) < 20 and peak(shim) < 64 * MIB
        assert all(shim.stdout.readline() == line for _ in range(30))
    shim.kill()


def test_a_server_that_floods_still_hears_its_host(gate, server, bystander):
    host = gate.trusted(server)
    with flooding(lambda: server.run.send(encode(LOG) * 500)):
        host.expect("notifications/message")
        host.notify("test/heard")
        server.expect("test/heard")
        assert bystander.call("read_message").ok


def test_a_host_that_floods_still_hears_its_server(gate, server, bystander):
    host = gate.trusted(server)
    unasked = encode({"jsonrpc": "2.0", "id": "nobody", "result": {}})
    with flooding(lambda: host.send(unasked * 5000)):
        assert all(bystander.call("read_message").ok for _ in range(50))
        server.run.notify("test/heard")
        host.expect("test/heard")


def test_a_flood_of_output_does_not_hide_the_log(gate, bystander):
    # A line of log is dropped while the shim is far behind, so it is said until one arrives.
    script = 'yes "$0" & while sleep 1; do echo still logging >&2; done'
    shim = gate.command("connect", "mail", "--", "sh", "-c", script, json.dumps(LOG))
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    process = gate.spawn(shim, **streams)
    assert b"still logging\n" in process.stderr
    process.kill()


def test_a_flood_of_log_lines_that_nobody_reads_delays_no_call(gate, server, bystander):
    noisy = ["sh", "-c", 'yes "$0" >&2 & exec "$@"', "x" * 500, *server.command]
    unread = gate.command("connect", "mail", "--", *noisy)
    host = gate.host(["sh", "-c", 'mkfifo log; exec "$@" 2<>log', "sh", *unread]).handshake()
    assert gate.person.decide(host, "read_message", "tool").ok
    assert all(host.call("read_message").ok for _ in range(50))


def test_a_list_that_never_stops_changing_is_not_chased_for_ever(gate, server, bystander):
    host, fetches = gate.trusted(server), itertools.count()

    def ever_new(run, request):
        run.announce()
        return {"tools": [*MAIL, tool(f"get_{next(fetches)}", "Get.")]}

    server.on["tools/list"] = ever_new
    server.run.announce()
    server.expect("tools/list")
    until(lambda: gate.changes(), "a change")
    assert "keeps changing" in host.call("read_message").text
    assert all(bystander.call("read_message").ok for _ in range(300))
    assert next(fetches) < 100
    del server.on["tools/list"]
    assert host.call("read_message").ok


def test_10000_waiting_calls_make_one_question_and_each_leaves_a_row(gate, server, bystander):
    gate.write_profile(profile(ask_timeout=300))
    host = gate.connect(server)
    calls = [host.start_call("create_draft", {"subject": str(n)}) for n in range(10_000)]
    assert bystander.call("read_message").ok
    until(lambda: len(host.messages) >= 9002, "the refusals", 200)
    assert "1,000" in calls[-1].reply().text
    [question] = gate.person.pending()
    gate.person.answer(question, "deny")
    until(lambda: len(host.messages) >= 10_002, "the denials", 100)
    assert len(gate.json("audit", "--tool", "create_draft")) == 10_000
    assert server.ran == []


def test_what_waits_for_a_server_to_start_is_bounded_in_bytes(gate, server, bystander):
    gate.connect(server).close()
    host = gate.launch([*server.command, "--changed"])
    gate.person.question(kind="launch")
    requests = [host.start("resources/read", {"uri": "x" * 5 * MIB}) for _ in range(14)]
    assert "64 MiB" in requests[-1].reply().text


def test_calls_that_a_server_never_answers_do_not_keep_their_arguments(gate, bystander):
    gate.write_profile(profile(mode="trust"))
    server = gate.mock()
    host = gate.acknowledged(server)
    server.on_call["read_message"] = leave_open
    before = peak(gate.gate)
    for _ in range(50):
        host.start_call("read_message", {"id": "x"}, padding="x" * MIB)
        server.expect("tools/call")
    assert peak(gate.gate) - before < 30 * MIB


def test_the_responses_to_a_batch_are_bounded(gate, server, bystander):
    server.on_call["read_message"] = lambda run, call: text_result("x" * 20 * MIB)
    host = gate.trusted(server)
    call = {"jsonrpc": "2.0", "method": "tools/call", "params": {"name": "read_message"}}
    host.send([{**call, "id": n} for n in range(100, 105)])
    replies = [host.reply_to(n) for n in range(100, 105)]
    assert [reply.ok for reply in replies] == [True] * 3 + [False] * 2
    assert "64 MiB" in replies[-1].text


PAST_A_LIMIT = {
    "message": ("64 MiB", lambda: CALL % (b'"x":"%s"' % (b"x" * 300 * MIB))),
    "nesting": ("256", lambda: b"[" * 10 * MIB + b"\n"),
    "batch": ("10,000", lambda: b"[" + b"1," * 2_000_000 + b"1]\n"),
    "params": ("10,000", lambda: CALL % (b'"":0,' * 200_000 + b'"x":0')),
    "arguments": ("250,000", lambda: CALL % (b'"arguments":{%s}' % keys(250_001))),
    "id": ("4,096", lambda: b'{"method":"ping","id":"%s"}\n' % (b"x" * MIB)),
}


@pytest.mark.parametrize("kind", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_within_the_cap(gate, server, bystander, kind):
    limit, line = PAST_A_LIMIT[kind]
    host = gate.trusted(server)
    for process in (gate.gate, host.process):
        resource.prlimit(process.pid, resource.RLIMIT_DATA, (CAP, CAP))
    host.send(line())
    assert limit in host.expect_error().text
    assert host.call("read_message").ok and len(server.calls) == 1


def test_a_million_values_to_mask_cost_little_more_than_their_size(gate, server, bystander):
    host, before = gate.trusted(server), peak(gate.gate)
    line = CALL % (b'"arguments":{"password":[%s0]}' % (b"0," * 1_000_000))
    host.send(line)
    until(lambda: server.calls, "the call", 200)
    assert server.calls[0].raw == line and peak(gate.gate) - before < 50 * MIB


@pytest.mark.parametrize(
    ("limit", "tools"),
    [("10,000", b"0"), ("100,000", b'{"name":"a","inputSchema":{"enum":[0]}}')],
    ids=["tools", "values"],
)
def test_a_list_past_a_limit_is_refused_within_the_cap(gate, server, bystander, limit, tools):
    tools = tools.replace(b"0", b"0," * 200_000 + b"0")
    page = b'{"jsonrpc":"2.0","id":%s,"result":{"tools":[%s]}}\n'
    server.on["tools/list"] = lambda run, ask: page % (json.dumps(ask["id"]).encode(), tools)
    host = gate.launch(server).handshake()
    request = host.start("tools/list")
    until(lambda: request.answered, "the refusal", 200)
    assert limit in request.reply().text
