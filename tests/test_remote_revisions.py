"""A host and a remote server that speak different revisions."""

import pytest

from rig.messages import META, STATELESS
from rig.remote import launch, trusted
from rig.server import leave_open, text_result
from rig.tools import MAIL, READ, SEND
from rig.waiting import until

FORM = {"message": "Which?", "requestedSchema": {"type": "object", "properties": {}}}
FILLED = {"action": "accept", "content": {}}
UPDATED = "notifications/resources/updated"


@pytest.mark.parametrize("revision", ["2024-11-05", "2025-11-25"])
def test_an_older_host_uses_a_stateless_server(gate, serve_web, revision):
    web = serve_web(stateless=True, instructions="Be brief.")
    host = trusted(gate, web.url, revision=revision)
    assert host.greeting["protocolVersion"] == revision
    assert (host.greeting["serverInfo"]["name"], host.greeting["instructions"]) == (
        "mock",
        "Be brief.",
    )
    assert host.ask("ping").result == {}
    assert host.call("read_message").text == "ran read_message"
    assert web.calls[0].params["_meta"][META + "clientInfo"] == host.info

    web.expect("subscriptions/listen")
    web.change([*MAIL, SEND])
    until(lambda: gate.changes() == {"send_message": "added"}, "the change")


def test_a_demand_for_input_becomes_a_request_to_an_older_host(gate, serve_web):
    web = serve_web(stateless=True)
    wanted = {"which": {"method": "elicitation/create", "params": FORM}}
    demand = {"resultType": "input_required", "inputRequests": wanted, "requestState": "s1"}
    web.on_call["create_draft"] = lambda _, call: (
        text_result("done") if "requestState" in call.params else demand
    )
    host = trusted(gate, web.url, capabilities={"elicitation": {}})
    call = host.start_call("create_draft", {"subject": "a"})
    asked = host.expect("elicitation/create")
    assert asked.params == FORM
    host.send({"jsonrpc": "2.0", "id": asked["id"], "result": FILLED})
    assert call.reply().text == "done"
    first, retry = web.calls
    assert first["id"] != retry["id"]
    assert retry.params == first.params | {
        "inputResponses": {"which": FILLED},
        "requestState": "s1",
    }


def test_an_older_hosts_subscription_becomes_a_listen(gate, serve_web):
    web = serve_web(stateless=True)
    host = trusted(gate, web.url)
    web.expect("subscriptions/listen")
    assert host.ask("resources/subscribe", {"uri": "mail://1"}).ok
    listen = web.expect("subscriptions/listen")
    assert listen.params["notifications"]["resourceSubscriptions"] == ["mail://1"]
    listen.run.notify(UPDATED, {"uri": "mail://1"})
    assert host.expect(UPDATED).params["uri"] == "mail://1"


@pytest.mark.parametrize("style", ["sessions", "sse"])
def test_a_stateless_host_uses_an_older_server(gate, serve_web, style):
    web = serve_web(style=style)
    web.on["resources/subscribe"] = lambda *_: {}
    host = trusted(gate, web.url, revision=STATELESS)
    assert host.greeting["supportedVersions"] == [STATELESS]
    assert web.expect("initialize").params["clientInfo"] == host.info
    assert {"resultType", "ttlMs", "cacheScope"} <= host.ask("tools/list").result.keys()
    assert host.call("read_message").result["resultType"] == "complete"

    listen = host.start(
        "subscriptions/listen", {"notifications": {"resourceSubscriptions": ["m:1"]}}
    )
    host.expect("notifications/subscriptions/acknowledged")
    stream = until(lambda: web.runs, "the stream to open")[-1]
    stream.notify(UPDATED, {"uri": "m:2"})
    stream.notify(UPDATED, {"uri": "m:1"})
    assert host.expect(UPDATED).params == {
        "uri": "m:1",
        "_meta": {META + "subscriptionId": listen.id},
    }
    web.change([*MAIL, SEND])
    until(lambda: gate.changes() == {"send_message": "added"}, "the change")


def test_an_older_servers_request_pauses_one_call_for_a_stateless_host(gate, web):
    web.on_call["create_draft"] = leave_open
    host = trusted(gate, web.url, revision=STATELESS, capabilities={"elicitation": {}})
    first = host.start_call("create_draft")
    call = web.expect("tools/call")
    call.run.send({"jsonrpc": "2.0", "id": "e", "method": "elicitation/create", "params": FORM})
    demand = first.reply().result
    [(key, wish)] = demand["inputRequests"].items()
    assert wish == {"method": "elicitation/create", "params": FORM}

    inputs = {"inputResponses": {key: FILLED}, "requestState": demand["requestState"]}
    retry = host.start_call("create_draft", **inputs)
    assert web.expect_reply("e").result == FILLED
    call.run.reply(call, text_result("done"))
    assert retry.reply().text == "done"
    assert host.call("create_draft", **inputs).failed
    assert web.ran == ["create_draft"]


def test_parameters_are_mirrored_in_headers_and_cancelling_closes_the_stream(gate, serve_web):
    def mirroring(tool, header):
        properties = {"id": {"type": "string", "x-mcp-header": header}}
        return tool | {"inputSchema": {"type": "object", "properties": properties}}

    web = serve_web([mirroring(READ, "Id"), mirroring(SEND, "not a name")], stateless=True)
    web.on_call["read_message"] = leave_open
    host = trusted(gate, web.url, revision=STATELESS)
    assert list(host.listed) == ["read_message"]
    call = host.start_call("read_message", {"id": "a\r\nb"})
    http = web.expect("tools/call").run.http
    assert http.headers["Mcp-Name"] == "read_message"
    assert http.headers["Mcp-Param-Id"] == "=?base64?YQ0KYg==?="
    call.cancel()
    until(http.closed.is_set, "the stream to close")


def test_a_cancelled_call_withdraws_its_translated_form(gate, serve_web):
    web = serve_web(stateless=True)
    wanted = {"which": {"method": "elicitation/create", "params": FORM}}
    web.on_call["create_draft"] = lambda *_: {
        "resultType": "input_required",
        "inputRequests": wanted,
    }
    host = trusted(gate, web.url, capabilities={"elicitation": {}})
    call = host.start_call("create_draft")
    asked = host.expect("elicitation/create")
    call.cancel()
    assert host.expect("notifications/cancelled").params["requestId"] == asked["id"]


def test_output_that_is_no_object_reaches_an_older_host_as_text(gate, serve_web):
    listing = READ | {"outputSchema": {"type": "array"}}
    web = serve_web([listing], stateless=True)
    web.on_call["read_message"] = lambda *_: {"content": [], "structuredContent": [1, 2]}
    older = trusted(gate, web.url)
    reply = older.call("read_message")
    assert older.listed == {"read_message": READ}
    assert reply.text == "[1,2]" and "structuredContent" not in reply.result

    newer = launch(gate, web.url, revision=STATELESS).handshake()
    assert newer.tools() == {"read_message": listing} and gate.changes() == {}
    assert newer.call("read_message").result["structuredContent"] == [1, 2]
