"""Messages cross as the bytes they arrived in."""

import json

import pytest

from rig.messages import HANDSHAKE_REVISIONS
from rig.server import text_result
from rig.tools import MAIL, tool

ODD = (
    rb'{ "big": 12345678901234567890123, "one":1.0, "e":1E+2, "zero":-0, "tiny":1e-400,'
    rb' "escapes":"\u00e9\/\u0041", "plain":"' + "é😀".encode() + b'", "z":null,\t"a":[ ] }'
)


def call_line(id, arguments=b"{}"):
    params = b'{"name":"search_messages","arguments":%s}' % arguments
    return b'{"jsonrpc":"2.0","id":%s,"method":"tools/call","params":%s}\n' % (id, params)


def answer_with(result):
    def answer(run, request):
        id = json.dumps(request["id"]).encode()
        return b'{"jsonrpc":"2.0","id":%s,"result":%s}\n' % (id, result)

    return answer


@pytest.mark.parametrize("revision", HANDSHAKE_REVISIONS)
def test_a_whole_session_crosses_unchanged_in_every_revision(gate, server, person, revision):
    host = gate.connect(server, revision=revision, capabilities={"x-new": {"a": 1}})
    assert host.greeting["protocolVersion"] == revision
    assert list(host.listed.values()) == MAIL
    assert server.messages[0].params == {
        "protocolVersion": revision,
        "capabilities": {"x-new": {"a": 1}},
        "clientInfo": host.info,
    }
    assert person.decide(host, "create_draft", "once").result == text_result("ran create_draft")


def test_a_call_and_its_result_keep_every_byte_whether_asked_or_granted(gate, server, person):
    host = gate.connect(server)
    for id in (b'"asked"', b'"granted"'):
        request = (
            b'{"x-new": [1.50], "params" :{"arguments":%s,"_meta":{"k":1e0},"x":2,' % ODD
            + b'"name":"search_messages"},"method":"tools\\/call", "id":%s,"jsonrpc":"2.0"}\n' % id
        )
        result = b'{"id": %s, "x-new":true,"result":{"content":[],"x":%s},"jsonrpc":"2.0"}\n'
        result %= (id, ODD)
        server.on["tools/call"] = lambda run, call, result=result: result
        host.send(request)
        if id == b'"asked"':
            person.answer(person.question("search_messages"), "tool")
        assert host.reply_to(json.loads(id)).raw == result
        assert server.calls[-1].raw == request


def test_ids_of_every_kind_survive(gate, server):
    host = gate.trusted(server)
    for id in (b"0", b"-7", b'""', b'"7"', b"9007199254740993", b"1" + b"0" * 30, b'"\\u00e9"'):
        host.send(call_line(id))
        assert host.reply_to(json.loads(id)).ok
        assert server.calls[-1].raw == call_line(id)


def test_a_number_and_a_string_are_different_ids(gate, server, person):
    host = gate.connect(server)
    number = host.start("tools/call", {"name": "search_messages"}, id=70)
    text = host.start("tools/call", {"name": "create_draft"}, id="70")
    person.question("create_draft")
    text.cancel()
    person.answer(person.question("search_messages"), "once")
    assert number.reply().ok
    assert server.ran == ["search_messages"]


def test_unknown_methods_and_errors_cross_in_both_directions(gate, server):
    host = gate.connect(server)
    request = b'{"jsonrpc":"2.0","id":"q","method":"x/ask","params":%s}\n' % ODD
    note = b'{"jsonrpc":"2.0","method":"x/note","params":%s}\n' % ODD
    error = b'{"jsonrpc":"2.0","id":"q","error":{"code":-7,"message":"no","data":%s}}\n' % ODD
    server.on["x/ask"] = lambda run, message: error

    host.send(note + request)
    assert server.expect("x/note").raw == note
    assert server.expect("x/ask").raw == request
    assert host.reply_to("q").raw == error

    server.run.send(note + request)
    assert host.expect("x/note").raw == note
    assert host.expect("x/ask").raw == request
    host.send(error)
    assert server.expect_reply("q").raw == error


def test_a_first_listing_reaches_the_host_byte_for_byte(gate, server):
    listing = (
        b'{"x-new":1.0, "tools": [ {"x-key":%s, "name":"search_messages","inputSchema":' % ODD
        + b'{"type":"object","properties":{"any":true,"to":{"$ref":"#/definitions/a"}},'
        + b'"definitions":{"a":{"type":"string","maximum":1E3}},"x-unknown":{}}} ],"_meta":{"a":1}}'
    )
    server.on["tools/list"] = answer_with(listing)
    host = gate.launch(server).handshake()
    assert listing in host.ask("tools/list").raw


def test_half_a_surrogate_pair_crosses_unchanged(gate, person):
    server = gate.mock([tool("search_messages", "Search for cut \ud83d", "query")])
    server.on["tools/call"] = lambda run, call: text_result("cut \ud83d")
    host = gate.connect(server)
    assert host.listed["search_messages"]["description"] == "Search for cut \ud83d"

    call = host.start_call("search_messages", {"query": "cut \ud83d"})
    question = person.question("search_messages")
    assert question["arguments"] == {"query": "cut \ufffd"}
    person.answer(question, "once")
    assert rb'"cut \ud83d"' in call.reply().raw
    assert rb'"cut \ud83d"' in server.calls[0].raw
    assert {"query": "cut \ufffd"} in [row["arguments"] for row in gate.json("audit")]


def test_a_result_of_20_mb_arrives_whole(gate, server):
    text = "0123456789" * 2_000_000
    server.on["tools/call"] = lambda run, call: text_result(text)
    whole = gate.trusted(server).call("search_messages").text == text
    assert whole


def test_large_arguments_arrive_whole(gate, server):
    line = call_line(b"9", b'{"query":"%s"}' % (b"many words " * 300_000))
    host = gate.trusted(server)
    host.send(line)
    assert host.reply_to(9).ok
    whole = server.calls[0].raw == line
    assert whole


@pytest.mark.parametrize(("before", "after"), [(b"\xef\xbb\xbf", b"\n"), (b"", b"\r\n")])
def test_a_line_with_a_bom_or_crlf_is_read_like_a_clean_one(gate, server, person, before, after):
    reply = b'{"jsonrpc":"2.0","id":9,"result":{"content":[]}}'
    server.on["tools/call"] = lambda run, call: before + reply + after
    host = gate.connect(server)
    host.send(before + call_line(b"9").rstrip() + after)
    question = person.question("search_messages")
    assert server.ran == []
    person.answer(question, "once")
    assert host.reply_to(9).raw.rstrip() == reply
    assert server.calls[0].raw.rstrip() == call_line(b"9").rstrip()


def test_a_character_split_over_two_reads_is_whole(gate, server):
    host = gate.trusted(server)
    line = call_line(b"9", '{"query":"😀"}'.encode())
    middle = line.index("😀".encode()) + 2
    # The reply to the ping shows that the first half, sent in the same write, has been read.
    host.send(b'{"jsonrpc":"2.0","id":8,"method":"ping"}\n' + line[:middle])
    host.reply_to(8)
    host.send(line[middle:])
    assert host.reply_to(9).ok
    assert server.calls[0].raw == line

    note = '{"jsonrpc":"2.0","method":"x/late","params":{"a":"😀"}}\n'.encode()
    server.run.send(b'{"jsonrpc":"2.0","method":"x/early"}\n' + note[:-6])
    host.expect("x/early")
    server.run.send(note[-6:])
    assert host.expect("x/late").raw == note


def test_many_calls_at_once_run_once_each_and_in_order(gate, server):
    host = gate.trusted(server)
    server.on["tools/call"] = lambda run, call: text_result(call.params["arguments"]["query"])
    calls = [host.start_call("search_messages", {"query": str(n)}) for n in range(300)]
    assert [call.reply().text for call in calls] == [str(n) for n in range(300)]
    assert [call["id"] for call in server.calls] == [call.id for call in calls]
