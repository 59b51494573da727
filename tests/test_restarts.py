"""A restart loses the server's state, so the model is told before anything more is changed."""

import pytest

from rig.messages import STATELESS
from rig.profiles import toml
from rig.remote import trusted
from rig.tools import FULL_MAIL
from rig.waiting import until


def is_told(reply):
    return reply.failed and "state is gone" in reply.text and "Nothing ran" in reply.text


def crash(home, server):
    server.run.crash()


def change_settings(home, server):
    define(home, server, "other")
    home.person.answer(home.person.question(kind="launch"), "server")


def change_secret(home, server):
    home.run("secret", "set", "WORD", input="another-stored-value")


def kill_gate(home, server):
    home.gate.kill()


def replace_gate(home, server):
    home.quit()
    home.serve()


def define(home, server, level="first"):
    command, *args = server.command
    home.write_profile(
        f'mode = "trust"\n[mcp_servers.mail]\ncommand = {toml(command)}\nargs = {toml(args)}\n'
        f'env = {{ LEVEL = "{level}", WORD = "${{WORD}}" }}\n'
    )


def defined(home, server, **options):
    home.run("secret", "set", "WORD", input="a-stored-value")
    define(home, server)
    host = home.connect(**options)
    home.run("ack", "mail")
    return host


def restart(home, server, host, how):
    runs = len(server.runs)
    how(home, server)
    until(lambda: "result" in host.ask("tools/list") and len(server.runs) > runs, "a new server")


@pytest.mark.parametrize("revision", ["2025-11-25", STATELESS])
@pytest.mark.parametrize("how", [crash, change_settings, change_secret, kill_gate, replace_gate])
def test_the_first_change_after_a_restart_is_refused_once(gate, how, revision):
    server = gate.mock(FULL_MAIL, stateless=revision == STATELESS)
    host = defined(gate, server, revision=revision)
    assert host.call("search_messages").ok
    restart(gate, server, host, how)

    assert host.call("read_message").ok, "a read runs, and does not use up the refusal"
    assert is_told(host.call("delete_message"))
    assert host.call("delete_message").ok
    assert server.ran == ["search_messages", "read_message", "delete_message"]


@pytest.mark.parametrize("how", [crash, kill_gate])
def test_a_session_in_which_nothing_ran_has_lost_nothing(gate, full_server, how):
    host = defined(gate, full_server)
    assert host.call("no_such_tool").failed
    restart(gate, full_server, host, how)
    assert host.call("delete_message").ok


def test_a_gate_that_dies_before_it_has_told_leaves_that_to_the_next(gate, full_server):
    host = defined(gate, full_server)
    assert host.call("create_draft").ok
    for _ in range(2):
        restart(gate, full_server, host, replace_gate)
    assert is_told(host.call("delete_message"))


def test_every_change_that_waited_across_a_restart_is_refused(gate, full_server, person):
    host = gate.acknowledged(full_server, allow=["create_draft"])
    assert host.call("create_draft").ok
    waiting = [host.start_call("delete_message"), host.start_call("send_message")]
    reading = host.start_call("read_message")
    until(lambda: len(gate.json("pending")) == 3, "three questions")
    full_server.run.crash()

    assert all(is_told(call.reply()) for call in waiting)
    [question] = gate.json("pending")
    gate.run("answer", question["id"], "once")
    assert reading.reply().ok and host.call("create_draft").ok
    assert full_server.ran == ["create_draft", "read_message", "create_draft"]


def test_no_change_in_a_batch_runs_because_another_was_told(gate, full_server):
    host = defined(gate, full_server)
    assert host.call("create_draft").ok
    restart(gate, full_server, host, crash)
    call = {"jsonrpc": "2.0", "method": "tools/call", "params": {"name": "delete_message"}}
    host.send([{**call, "id": id} for id in "ab"])
    assert all(is_told(host.reply_to(id)) for id in "ab")


@pytest.mark.parametrize("revision", ["2025-11-25", STATELESS])
@pytest.mark.parametrize("reads_first", [False, True])
def test_a_forgotten_session_is_a_restart(gate, serve_web, reads_first, revision):
    web = serve_web(FULL_MAIL)
    web.offers_stream = False
    host = trusted(gate, web.url, revision=revision)
    web.sessions.clear()
    assert host.call("create_draft").ok, "nothing had run in the session that was forgotten"
    web.sessions.clear()
    assert not reads_first or host.call("read_message").ok
    assert is_told(host.call("delete_message"))
    assert host.call("delete_message").ok
    assert web.ran.count("delete_message") == 1


@pytest.mark.parametrize("style", ["sessions", "sse"])
def test_a_session_that_was_renewed_between_calls_is_a_restart(gate, serve_web, style):
    web = serve_web(FULL_MAIL, style=style)
    host = trusted(gate, web.url)
    assert host.call("create_draft").ok
    web.sessions.clear()
    web.cut()
    host.await_stderr("started a new session")
    assert is_told(host.call("delete_message"))
    assert host.call("delete_message").ok
