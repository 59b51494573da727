"""Input past a stated limit is refused with its cause, and the session goes on."""

from rig.server import text_result
from rig.tools import tool

MIB = 1 << 20


def nested_call(id, depth):
    """A call whose deepest value lies within `depth` objects and arrays."""
    value = b"[" * (depth - 3) + b"]" * (depth - 3)
    params = b'{"name":"search_messages","arguments":{"query":%s}}' % value
    return b'{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":%s}\n' % (id, params)


def test_a_host_message_over_64_mib_is_refused(gate, server):
    host = gate.trusted(server)
    call = host.start_call("search_messages", {"query": "x" * (64 * MIB)})
    error = host.expect_error()
    assert "64 MiB" in error.text
    assert error.get("id") in (call.id, None)
    assert host.call("read_message").ok
    assert server.ran == ["read_message"]


def test_a_result_over_64_mib_fails_its_call(gate, server):
    server.on_call["search_messages"] = lambda run, call: text_result("x" * (64 * MIB))
    host = gate.trusted(server)
    reply = host.call("search_messages")
    assert len(reply.raw) < 1000
    assert reply.failed and "64 MiB" in reply.text
    assert host.call("read_message").ok


def test_nesting_of_256_works_and_deeper_is_refused(gate, server, person):
    host = gate.connect(server)
    host.send(nested_call(90, 256))
    person.answer(person.question("search_messages"), "tool")
    assert host.reply_to(90).ok
    assert gate.json("audit")
    for depth in (257, 200_000):
        host.send(nested_call(91, depth))
        assert "256" in host.expect_error().text
    assert host.call("search_messages").ok
    assert len(server.calls) == 2


def test_a_server_may_list_10000_tools_and_no_more(gate):
    tools = [tool(f"get_{n}", "Get.") for n in range(10_001)]
    assert len(gate.connect(gate.mock(tools[:-1]), server="most").listed) == 10_000

    server = gate.mock(tools)
    host = gate.launch(server).handshake()
    assert "10000" in host.ask("tools/list").text.replace(",", "")
    assert host.call("get_1").failed
    assert server.ran == []


def test_a_session_may_have_100_waiting_questions_and_no_more(gate, person):
    server = gate.mock([tool(f"get_{n}", "Get.") for n in range(101)])
    host = gate.connect(server)
    calls = [host.start_call(f"get_{n}") for n in range(101)]
    refusal = calls[-1].reply()
    assert refusal.refused and "100" in refusal.text
    assert len(person.pending()) == 100

    person.answer(person.question("get_0"), "once")
    assert calls[0].reply().ok
    assert person.decide(host, "get_100", "once").ok


def test_a_low_limit_on_open_files_does_not_limit_sessions(home, server):
    home.start_gate(["sh", "-c", 'ulimit -Sn 48 && exec "$@"', "sh", *home.command("serve")])
    assert [len(home.connect(server).listed) for _ in range(16)] == [3] * 16
