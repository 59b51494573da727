"""A remote call is sent again, or said not to have run, only when that is known."""

import pytest

from rig.remote import trusted
from test_remote import on_call, posted

PLAIN = {"Content-Type": "text/plain"}
ELSEWHERE = {"Location": "http://elsewhere.invalid/done"}
AFTER_RUNNING = {
    "own 404": lambda http, call: http.fail(404, call, -32000, "No such draft"),
    "own 404 on a session": lambda http, call: http.fail(404, call, -32001, "Session not found"),
    "own 400": lambda http, call: http.fail(400, call, -32000, "Database not initialized"),
    "own 400 on a session": lambda http, call: http.fail(400, call, -32600, "Bad session id"),
    "own 409": lambda http, call: http.fail(409, call, -32000, "Written twice"),
    "own 413": lambda http, call: http.fail(413, call, -32000, "The result is too long"),
    "404 with no id": lambda http, _: http.fail(404, {}, -32000, "No such draft"),
    "404 of a framework": lambda http, _: http.send(404, {"detail": "No such draft"}),
    "400 with no id": lambda http, _: http.fail(400, {}, -32000, "Index not initialized"),
    "400 in plain text": lambda http, _: http.send(400, "cache not initialized", PLAIN),
    "403": lambda http, _: http.send(403, "The mailbox is full", PLAIN),
    "408": lambda http, _: http.send(408),
    "303": lambda http, _: http.send(303, b"", ELSEWHERE),
}


def forget(web, status, text, with_id):
    """The server forgets its sessions, and says so like this."""
    web.sessions.clear()
    web.intercept = lambda http, message: (
        http.headers["Mcp-Session-Id"] not in [None, *web.sessions]
        and http.fail(status, (with_id and message) or {}, -32000, text)
    )


@pytest.mark.parametrize("style", ["sessions", "sse"])
def test_an_error_status_does_not_show_that_a_call_never_ran(gate, serve_web, style):
    web = serve_web(style=style)
    host = trusted(gate, web.url)
    for count, (case, answer) in enumerate(AFTER_RUNNING.items(), 1):
        web.intercept = on_call(answer)
        reply = host.call("create_draft")
        assert reply.failed and "Nothing ran" not in reply.text, case
        assert len(posted(web, "tools/call")) == count, case
    web.intercept = None
    assert host.call("create_draft").ok
    assert len(web.sessions) == 1, "the session was given up"


def test_the_servers_own_error_reaches_the_host(gate, web):
    host = trusted(gate, web.url)
    web.intercept = on_call(AFTER_RUNNING["own 404"])

    assert host.call("create_draft").text == "No such draft"


@pytest.mark.parametrize(
    ("status", "text", "with_id"),
    [(404, "Session not found", False), (404, "Gone", False), (400, "No valid session ID", True)],
)
def test_a_call_that_only_met_a_forgotten_session_runs_once(gate, web, status, text, with_id):
    web.offers_stream = False
    host = trusted(gate, web.url)
    forget(web, status, text, with_id)

    assert host.call("read_message").ok
    assert web.ran == ["read_message"]


@pytest.mark.parametrize(
    ("status", "text", "with_id"),
    [(404, "Session not found", True), (400, "Server not initialized", False)],
)
def test_in_doubt_only_the_next_call_uses_a_new_session(gate, web, status, text, with_id):
    web.offers_stream = False
    host = trusted(gate, web.url)
    forget(web, status, text, with_id)

    reply = host.call("read_message")
    assert reply.failed and "Nothing ran" not in reply.text
    assert len(posted(web, "tools/call")) == 1
    assert host.call("search_messages").ok


def test_a_call_that_ran_and_ended_its_session_is_not_sent_again(gate, web):
    web.offers_stream = False
    host = trusted(gate, web.url)
    web.intercept = on_call(
        lambda http, call: web.sessions.clear() or http.fail(400, call, -32000, "Session crashed")
    )

    assert host.call("read_message").text == "Session crashed"
    assert len(posted(web, "tools/call")) == 1
