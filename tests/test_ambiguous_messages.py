"""A host message that two JSON parsers could read differently is refused, never forwarded."""

import pytest

CALL = '"jsonrpc":"2.0","id":9,"method":"tools/call"'
PING = '"jsonrpc":"2.0","id":9,"method":"ping"'
SAFE = '"name":"search_messages"'
SEND = '"name":"send_message"'

AMBIGUOUS = {
    "two methods": '{PING,"method":"tools/call","params":{SEND}}',
    "two methods, the call first": '{CALL,"method":"ping","params":{SEND}}',
    "two ids": '{CALL,"id":10,"params":{SAFE}}',
    "two params": '{CALL,"params":{SAFE},"params":{SEND}}',
    "two names": '{CALL,"params":{SAFE,SEND}}',
    "a name repeated in escapes": '{CALL,"params":{SAFE,"n\\u0061me":"send_message"}}',
    "two sets of arguments": '{CALL,"params":{SAFE,"arguments":{},"arguments":{"a":1}}}',
    "Method": '{PING,"Method":"tools/call","params":{SEND}}',
    "METHOD alone": '{"jsonrpc":"2.0","id":9,"METHOD":"tools/call","params":{SEND}}',
    "METHOD in a reply": '{"jsonrpc":"2.0","id":9,"result":{},"METHOD":"tools/call"}',
    "Name": '{CALL,"params":{SAFE,"Name":"send_message"}}',
    "Arguments alone": '{CALL,"params":{SAFE,"Arguments":{"a":1}}}',
    "params with a long s": '{CALL,"params":{SAFE},"param\u017f":{SEND}}',
    "arguments with a long s": '{CALL,"params":{SAFE,"arguments":{},"argument\u017f":{"a":1}}}',
    "a Kelvin sign": '{CALL,"params":{SAFE,"task":{},"tas\u212a":{}}}',
    "a repeated argument": '{CALL,"params":{SAFE,"arguments":{"a":1,"a":2}}}',
    "a deep repeated argument": '{CALL,"params":{SAFE,"arguments":{"a":[{"b":1,"\\u0062":2}]}}}',
    "a bare CR between messages": '{PING}\r{CALL,"params":{SEND}}',
    "a bare CR inside a message": '{PING,"params":{"a":\r{CALL,"params":{SEND}}\r}}',
    "two messages on a line": '{PING}{CALL,"params":{SEND}}',
    "a call without an id": '{"jsonrpc":"2.0","method":"tools/call","params":{SAFE}}',
    "a call with a null id": '{"jsonrpc":"2.0","id":null,"method":"tools/call","params":{SAFE}}',
    "a call that is also a reply": '{CALL,"params":{SEND},"result":{}}',
    "params by position": '{CALL,"params":["send_message",{}]}',
    "a name that is a list": '{CALL,"params":{"name":["send_message"]}}',
    "a method that is a list": '{"jsonrpc":"2.0","id":9,"method":["tools/call"],"params":{SEND}}',
    "NaN": '{CALL,"params":{SAFE,"arguments":{"a":NaN}}}',
    "a comment": '{CALL,"params":{SAFE/*,SEND*/}}',
    "a batch in a batch": '[[{CALL,"params":{SEND}}]]',
    "two names in a batch": '[{CALL,"params":{SAFE,SEND}}]',
}


def spell(template):
    for name, text in {"CALL": CALL, "PING": PING, "SAFE": SAFE, "SEND": SEND}.items():
        template = template.replace(name, text)
    return template.encode() + b"\n"


@pytest.fixture
def host(gate, full_server):
    return gate.acknowledged(full_server, mode="trust", exclude=["send_message"])


def test_no_ambiguous_message_is_forwarded_and_the_next_call_works(host, full_server, subtests):
    for case, template in AMBIGUOUS.items():
        with subtests.test(case):
            sent, received = len(full_server.run.lines), len(host.messages)
            host.send(spell(template))
            assert host.start("tools/call", {"name": "read_message"}, id=case).reply().ok
            assert full_server.run.lines[sent:] == [full_server.calls[-1].raw]
            if case not in ("a call without an id", "METHOD in a reply"):
                assert any("error" in message for message in host.messages[received:])


def test_a_refusal_carries_the_id_where_that_is_not_in_doubt(host):
    host.send(spell(AMBIGUOUS["two names"]))
    assert host.reply_to(9).code in (-32600, -32602)


def test_a_byte_that_is_not_utf8_is_a_parse_error_for_that_line_alone(host, full_server):
    for line in (b"\xff\n", spell('{CALL,"params":{SAFE,"arguments":{"a":"?"}}}')):
        host.send(line.replace(b"?", b"\xff"))
        assert host.expect_error().code == -32700
    assert host.call("read_message").ok
    assert full_server.ran == ["read_message"]


def test_escapes_do_not_hide_a_call(host, full_server):
    host.send(spell('{"jsonrpc":"2.0","id":9,"m\\u0065thod":"tools\\u002fcall","params":{SEND}}'))
    assert host.reply_to(9).code == -32602
    assert host.call("send_message").code == -32602
    assert full_server.ran == []


def test_arguments_that_differ_only_in_case_are_ordinary(host, full_server):
    arguments = {"path": 1, "Path": 2, "nested": {"name": 1, "Name": 2, "method": "tools/call"}}
    assert host.call("search_messages", arguments).ok
    assert full_server.calls[0].params["arguments"] == arguments


def test_a_second_call_with_a_waiting_calls_id_is_not_approved_with_it(gate, full_server, person):
    host = gate.connect(full_server)
    host.start("tools/call", {"name": "search_messages"}, id=9)
    question = person.question("search_messages")
    host.start("tools/call", {"name": "send_message"}, id=9)
    host.settle()
    person.answer(question, "once", code=None)
    host.settle()
    assert "send_message" not in full_server.ran
