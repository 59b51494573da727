"""What is not a tool call passes in both directions without a question."""

import pytest

from rig.server import leave_open, text_result

EVERYTHING = {"sampling": {}, "elicitation": {}, "roots": {"listChanged": True}}


def test_a_server_can_ask_the_host_during_a_call(gate, server):
    server.on["tools/call"] = leave_open
    host = gate.trusted(server)
    call = host.start_call("search_messages")
    running = server.expect("tools/call")
    for method in ("elicitation/create", "roots/list", "ping"):
        # Each side numbers its own requests, so the same id may be open in both directions.
        request = {"jsonrpc": "2.0", "id": call.id, "method": method, "params": {"a": method}}
        server.run.send(request)
        assert host.expect(method) == request
        reply = {"jsonrpc": "2.0", "id": call.id, "result": {"b": method}}
        host.send(reply)
        assert server.expect_reply(call.id) == reply
    assert not call.answered
    server.run.reply(running, text_result("done"))
    assert call.reply().text == "done"


def test_a_server_may_ask_for_roots_before_it_lists_its_tools(gate, server):
    server.on["tools/list"] = leave_open
    host = gate.launch(server, capabilities=EVERYTHING).handshake()
    listing = host.start("tools/list")
    asked = server.expect("tools/list")
    server.run.send({"jsonrpc": "2.0", "id": 0, "method": "roots/list"})
    host.expect("roots/list")
    host.send({"jsonrpc": "2.0", "id": 0, "result": {"roots": []}})
    server.expect_reply(0)
    del server.on["tools/list"]
    server.run.reply(asked, {"tools": server.tools})
    assert listing.reply().result["tools"] == server.tools


def test_resources_prompts_completion_and_logging_need_no_approval(gate, server, person):
    server.capabilities |= {"resources": {}, "prompts": {}, "logging": {}, "completions": {}}
    host = gate.connect(server)
    assert host.greeting["capabilities"] == server.capabilities
    for method in (
        "resources/list",
        "resources/templates/list",
        "resources/read",
        "resources/subscribe",
        "prompts/list",
        "prompts/get",
        "completion/complete",
        "logging/setLevel",
    ):
        server.on[method] = lambda run, request: {"echo": request.params}
        assert host.ask(method, {"name": method}).result == {"echo": {"name": method}}
    assert person.pending() == []


@pytest.mark.parametrize("kind", ["resources", "prompts"])
def test_other_list_changes_reach_the_host(gate, server, kind):
    server.capabilities |= {kind: {"listChanged": True}}
    host = gate.connect(server)
    server.run.notify(f"notifications/{kind}/list_changed")
    assert "id" not in host.expect(f"notifications/{kind}/list_changed")


def test_progress_and_logs_arrive_before_the_result(gate, server):
    def work(run, call):
        token = call.params["_meta"]["progressToken"]
        run.notify("notifications/progress", {"progressToken": token, "progress": 1, "total": 2})
        run.notify("notifications/message", {"level": "info", "data": "half way"})
        return text_result("done")

    server.on["tools/call"] = work
    host = gate.trusted(server)
    assert host.call("search_messages", _meta={"progressToken": "t"}).ok
    progress, log, _ = host.messages[-3:]
    assert progress.params == {"progressToken": "t", "progress": 1, "total": 2}
    assert log.params["data"] == "half way"


def test_cancelling_a_running_call_reaches_the_server(gate, server):
    server.on["tools/call"] = leave_open
    call = gate.trusted(server).start_call("search_messages")
    running = server.expect("tools/call")
    call.cancel()
    assert server.expect("notifications/cancelled").params["requestId"] == running["id"]


def test_the_hosts_notifications_reach_the_server(gate, server):
    host = gate.connect(server, capabilities=EVERYTHING)
    host.notify("notifications/roots/list_changed")
    server.expect("notifications/roots/list_changed")
    assert [m.method for m in server.messages].count("notifications/initialized") == 1


def test_a_servers_stderr_is_passed_on_and_a_flood_of_it_blocks_nothing(gate, server):
    noisy = 'echo "first words" >&2; yes "a line of noise" | head -n 40000 >&2; exec "$@"'
    host = gate.connect(["sh", "-c", noisy, "sh", *server.command])
    host.await_stderr("first words")
    assert len(host.listed) == 3


def test_text_that_is_not_json_goes_to_the_log_and_never_to_the_host(gate, server):
    def greet(run, request):
        run.send(b"Starting...\n\n42\n[INFO] ready\n\xff\n")
        run.notify("notifications/message", {"level": "info", "data": "early"})
        return server.answer(run, request)

    server.on["initialize"] = greet
    host = gate.trusted(server)
    assert host.call("search_messages").ok
    assert host.not_messages == []
    host.await_stderr("Starting...")
