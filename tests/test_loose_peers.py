"""Hosts and servers that bend the specification in ways that real ones do."""

import json
import os

import pytest

from rig.profiles import profile
from rig.server import text_result
from rig.tools import MAIL, SEARCH


def test_null_arguments_are_no_arguments(gate, server, person):
    host = gate.connect(server)
    call = host.start("tools/call", {"name": "search_messages", "arguments": None, "_meta": None})
    person.answer(person.question("search_messages"), "once")
    assert call.reply().ok
    assert server.calls[0].params["arguments"] is None


def test_null_params_and_a_null_cursor_ask_for_the_first_page(gate, server):
    server.on["tools/list"] = lambda *_: {"tools": MAIL}
    host = gate.connect(server)
    for params in (None, {"cursor": None}):
        host.send({"jsonrpc": "2.0", "id": "list", "method": "tools/list", "params": params})
        assert host.reply_to("list").result["tools"] == MAIL


@pytest.mark.parametrize("cursor", [None, ""])
def test_an_empty_next_cursor_ends_the_list(gate, server, person, cursor):
    server.on["tools/list"] = lambda *_: {"tools": MAIL, "nextCursor": cursor}
    host = gate.launch(server).handshake()
    assert host.ask("tools/list").result["tools"] == MAIL
    assert person.decide(host, "search_messages", "once").ok


def test_a_result_beside_a_null_error_crosses(gate, server):
    line = b'{"jsonrpc":"2.0","id":"a","result":{"content":[]},"error":null}\n'
    server.on["tools/call"] = lambda *_: line
    host = gate.trusted(server)
    assert host.start("tools/call", {"name": "search_messages"}, id="a").reply().raw == line


def test_a_tool_with_nothing_but_a_name_is_listed_and_gated(gate, person):
    server = gate.mock([{"name": "frobnicate"}, {**SEARCH, "description": None}])
    host = gate.connect(server)
    assert list(host.listed.values()) == server.tools
    host.start_call("frobnicate")
    assert person.question("frobnicate")["effects"] == ["execute"]


def test_a_server_with_no_tools_still_serves_its_resources(gate, server):
    server.capabilities = {"resources": {}}
    server.on["tools/list"] = lambda run, request: run.fail(request, -32601, "Method not found")
    server.on["resources/list"] = lambda *_: {"resources": []}
    host = gate.launch(server).handshake()
    assert host.ask("tools/list").code == -32601
    assert host.call("anything").failed
    assert host.ask("resources/list").ok
    assert server.ran == []


def test_a_server_that_announces_a_change_at_every_listing_still_works(gate, server):
    def announce(run, request):
        run.announce()
        return {"tools": MAIL}

    server.on["tools/list"] = announce
    host = gate.trusted(server)
    assert all(host.call("search_messages").ok for _ in range(5))
    assert sum(message.method == "tools/list" for message in server.messages) < 50


def test_a_last_reply_with_no_newline_is_delivered(gate, server):
    def last_words(run, call):
        run.send(
            json.dumps({"jsonrpc": "2.0", "id": call["id"], "result": text_result("bye")}).encode()
        )
        run.hang_up()

    server.on["tools/call"] = last_words
    assert gate.trusted(server).call("search_messages").text == "bye"


def test_a_call_ahead_of_initialized_waits_for_it(gate, server, person):
    host = gate.launch(server)
    host.start_handshake().reply()
    call = host.start_call("search_messages")
    host.ask("ping")
    assert [message.method for message in server.messages] == ["initialize", "ping"]
    host.notify("notifications/initialized")
    person.answer(person.question("search_messages"), "once")
    assert call.reply().ok


def test_empty_lines_from_a_host_are_passed_over(gate, server):
    host = gate.trusted(server)
    host.send(b"\n\r\n  \n")
    assert host.call("search_messages").ok
    assert not any("error" in message for message in host.messages)


@pytest.mark.parametrize("method", ["Tools/Call", "tools/call ", "tools/call\0"])
def test_a_method_that_a_lax_server_would_take_for_a_call_is_not_forwarded(gate, server, method):
    host = gate.connect(server)
    assert "error" in host.ask(method, {"name": "create_draft"})
    assert b"create_draft" not in server.received


def test_arguments_and_variables_that_are_not_utf8_reach_the_server(gate, server):
    latin = os.fsdecode(b"caf\xe9")
    gate.connect([*server.command, latin], env={"FOLDER": latin})
    assert (server.run.args, server.run.env["FOLDER"]) == ([latin], latin)
    assert gate.json("list")


def test_a_host_with_a_bare_environment_finds_its_home_by_the_flag(gate, server, person):
    shim = gate.command("--home", gate.path, "connect", "mail", "--", *server.command)
    host = gate.host(["env", "-i", *shim], cwd="/").handshake()
    assert person.decide(host, "search_messages", "once").ok


def test_a_server_that_does_not_name_itself_can_be_tested(home, server):
    greeting = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}}
    server.on["initialize"] = lambda *_: greeting
    home.write_profile(profile(server))
    home.run("test", "mail")
    assert {tool["name"] for tool in home.json("tools", "mail")} == {t["name"] for t in MAIL}
