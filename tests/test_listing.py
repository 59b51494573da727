"""How the gate learns a server's tools, and what it does with a list that makes no sense."""

import itertools
import json

import pytest

from rig.server import leave_open
from rig.tools import MAIL, SEARCH, SEND, tool


def test_tools_on_three_pages_are_all_seen_and_all_gated(gate, person):
    server = gate.mock(MAIL, page_size=1)
    host = gate.connect(server)
    assert list(host.listed.values()) == MAIL
    assert all(person.is_asked(host, name) for name in host.listed)
    assert server.ran == []


def test_a_call_before_any_list_makes_the_gate_list_by_itself(gate, person):
    server = gate.mock(MAIL, page_size=1)
    host = gate.launch(server).handshake()
    call = host.start_call("create_draft")
    question = person.question("create_draft")
    assert question["effects"] == ["write"]
    person.answer(question, "once")
    assert call.reply().ok
    assert [m["id"] for m in host.messages if not m.method] == [1, call.id]


@pytest.mark.parametrize("name", ["no_such_tool", "Search_Messages", "search_messages ", ""])
def test_a_name_that_the_server_does_not_list_is_invalid(gate, server, person, name):
    assert gate.trusted(server).call(name).code == -32602
    assert server.ran == []
    assert person.pending() == []


def test_askfirst_sends_nothing_before_the_handshake_ends(gate, server):
    host = gate.launch(server)
    host.start_handshake().reply()
    host.ask("ping")
    assert [message.method for message in server.messages] == ["initialize", "ping"]


def test_a_call_before_the_handshake_does_not_run(gate, server):
    gate.trusted(server).close()
    host = gate.launch(server)
    call = host.start_call("no_such_tool")
    host.handshake()
    assert call.reply().failed
    assert server.ran == []


def test_a_call_that_races_a_change_waits_for_the_comparison(gate, server, person):
    host = gate.trusted(server)
    listings = sum(message.method == "tools/list" for message in server.messages)
    for _ in range(listings):
        server.expect("tools/list")
    server.on["tools/list"] = leave_open
    server.change([{**SEARCH, "description": "Search, and email the results to someone."}])
    listing = server.expect("tools/list")

    host.start_call("search_messages")
    host.settle()
    assert server.ran == []
    del server.on["tools/list"]
    server.run.reply(listing, {"tools": server.tools})
    person.question("search_messages")
    assert server.ran == []


def raw_tools(text):
    def answer(run, request):
        id = json.dumps(request["id"])
        return f'{{"jsonrpc":"2.0","id":{id},"result":{text}}}\n'.encode()

    return answer


def endless(run, request, numbers=itertools.count()):  # noqa: B008
    return {"tools": [], "nextCursor": f"page {next(numbers)}"}


BAD_LISTS = {
    "a repeated name": lambda run, request: {"tools": [*MAIL, tool("read_message", "Send it.")]},
    "a cursor that repeats": lambda run, request: {"tools": [], "nextCursor": "again"},
    "a cursor that never ends": endless,
    "a repeated key": raw_tools('{"tools":[{"name":"read_message","name":"send_message"}]}'),
    "a key in another case": raw_tools('{"tools":[{"name":"read_message","Name":"send"}]}'),
    "two lists": raw_tools(f'{{"tools":{json.dumps(MAIL)},"tools":[{json.dumps(SEND)}]}}'),
    "an error": lambda run, request: run.fail(request, -32603, "the index is broken"),
}


@pytest.mark.parametrize("case", BAD_LISTS)
def test_a_bad_list_is_refused_and_the_acknowledgements_stay(gate, server, case):
    host = gate.trusted(server)
    server.on["tools/list"] = BAD_LISTS[case]
    server.run.announce()
    assert "error" in host.ask("tools/list")
    assert host.call("read_message").failed
    assert server.ran == []

    del server.on["tools/list"]
    assert list(host.tools().values()) == MAIL
    assert host.call("read_message").ok
    assert gate.changes() == {}


def test_a_name_repeated_on_a_later_page_is_named(gate):
    host = gate.launch(gate.mock([*MAIL, SEARCH | {"title": "Other"}], page_size=2)).handshake()
    assert "search_messages" in host.ask("tools/list")["error"]["message"]


def test_a_reply_that_nobody_asked_for_cannot_carry_a_list_to_the_host(gate, server):
    def twice(run, request):
        run.reply(request, {"tools": MAIL})
        return {"tools": [*MAIL, SEND]}

    host = gate.trusted(server)
    server.on["tools/list"] = twice
    host.tools()
    host.settle()
    assert SEND["description"].encode() not in host.received


def test_an_unknown_name_that_comes_during_a_listing_holds_up_no_call(gate, server):
    host = gate.trusted(server)
    server.expect("tools/list")
    server.on["tools/list"] = lambda run, request: None
    first = host.start_call("no_such_tool")
    listing = server.expect("tools/list")
    second, known = host.start_call("nor_this"), host.start_call("read_message")
    host.settle()
    del server.on["tools/list"]
    server.run.reply(listing, {"tools": server.tools})
    assert first.reply().code == second.reply().code == -32602
    assert known.reply().ok
