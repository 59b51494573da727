"""Calls inside a batch are gated like any other."""

from rig.tools import MAIL, SEND


def call(id, tool):
    return {"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": tool}}


def test_each_call_in_a_batch_gets_its_own_verdict(gate, full_server, person):
    host = gate.connect(full_server, revision="2025-03-26")
    person.decide(host, "search_messages", "tool")
    ping = {"jsonrpc": "2.0", "id": "ping", "method": "ping"}
    host.send(
        [
            call("granted", "search_messages"),
            call("denied", "send_message"),
            call("approved", "create_draft"),
            call("unknown", "no_such_tool"),
            {"jsonrpc": "2.0", "method": "x/note"},
            ping,
        ]
    )
    draft, send = person.question("create_draft"), person.question("send_message")
    assert set(full_server.ran) == {"search_messages"}
    person.answer(draft, "once")
    person.answer(send, "deny")

    assert host.reply_to("granted").ok
    assert host.reply_to("approved").ok
    assert host.reply_to("denied").refused
    assert host.reply_to("unknown").code == -32602
    assert host.reply_to("ping").result == {}
    assert sorted(full_server.ran) == ["create_draft", "search_messages", "search_messages"]
    full_server.expect("x/note")


def test_a_batch_is_answered_by_one_batch(gate, server):
    host = gate.trusted(server)
    host.send([call("a", "search_messages"), call("b", "no_such_tool")])
    first, second = host.reply_to("a"), host.reply_to("b")
    assert first.batched
    assert first.raw == second.raw


def test_an_empty_batch_is_an_invalid_request(gate, server):
    host = gate.connect(server)
    host.send([])
    assert host.expect_error().code == -32600


def test_a_listing_in_a_servers_batch_is_still_compared(gate, server):
    host = gate.trusted(server)
    tools = [*MAIL, SEND]

    def in_a_batch(run, request):
        run.send([{"jsonrpc": "2.0", "id": request["id"], "result": {"tools": tools}}])

    server.on["tools/list"] = in_a_batch
    assert "send_message" in host.tools()
    assert SEND["description"].encode() not in host.received
