"""How a server is started, and that it ends when its host goes."""

import signal
import sys

import pytest

from rig.processes import is_alive
from rig.profiles import profile
from rig.server import leave_open
from rig.waiting import until


def test_a_server_gets_exactly_its_arguments(gate, server):
    args = ["C:\\My Files\\", "", "a&b", "--home", "-p", "--", "$HOME", "${HOME}", "*", '"é"\n']
    gate.connect([*server.command, *args])
    assert server.run.args == args


def test_a_wrapped_server_gets_the_hosts_directory_and_environment(home, server):
    home.serve(env={"ONLY_THE_GATES": "1"})
    folder = home.work / "project"
    folder.mkdir()
    home.connect(server, env={"TOKEN": "a=b c", "EMPTY": ""}, cwd=folder)
    assert server.run.cwd == str(folder)
    assert server.run.env.items() >= {"TOKEN": "a=b c", "EMPTY": ""}.items()
    assert "ONLY_THE_GATES" not in server.run.env


def test_a_command_is_found_on_the_hosts_path(gate, server):
    script = gate.work / "mail-server"
    script.write_text('#!/bin/sh\nexec "$@"\n')
    script.chmod(0o755)
    path = {"PATH": f"{gate.work}:{gate.env['PATH']}"}
    assert gate.connect(["mail-server", *server.command], env=path).listed


def test_a_missing_command_is_named_to_the_host(gate):
    reply = gate.launch(["no-such-program"]).start_handshake().reply()
    assert "no-such-program" in reply["error"]["message"]


def test_a_server_that_exits_at_once_has_its_last_words_quoted(gate):
    host = gate.launch(["sh", "-c", "echo the mailbox is missing >&2; exit 3"])
    assert "the mailbox is missing" in host.start_handshake().reply()["error"]["message"]


@pytest.mark.parametrize("going", ["end of input", "SIGTERM", "SIGKILL", "the gate is killed"])
def test_a_stubborn_process_tree_is_gone_within_ten_seconds(gate, server, going):
    stubborn = 'trap "" TERM HUP INT; sleep 600 & echo $$ $! >pids; "$@"; wait'
    host = gate.connect(["sh", "-c", stubborn, "sh", *server.command])
    pids = [server.run.pid, *map(int, (gate.work / "pids").read_text().split())]
    assert all(map(is_alive, pids))

    if going == "end of input":
        assert host.close() == 0
    elif going == "the gate is killed":
        host.process.send_signal(signal.SIGSTOP)
        gate.gate.kill()
        host.process.kill()
    else:
        host.process.send_signal(signal.Signals[going])
    until(lambda: not any(map(is_alive, pids)), "the tree to end", seconds=10)


@pytest.mark.skipif(sys.platform != "linux", reason="a detached process is found only on Linux")
def test_a_shared_daemon_lives_until_the_servers_last_session_ends(gate, server):
    script = (
        '[ -e daemon ] || { setsid sleep 600 & echo $! >daemon; }; sleep 600 & echo $! >own; "$@"'
    )
    command = ["sh", "-c", script, "sh", *server.command]
    first = gate.connect(command)
    daemon, own = (int((gate.work / name).read_text()) for name in ("daemon", "own"))
    second = gate.connect(command)
    first.close()
    until(lambda: not is_alive(own), "the first copy's own child to end")
    assert second.ask("ping").ok and is_alive(daemon)
    second.close()
    until(lambda: not is_alive(daemon), "the daemon to end")


def test_replies_are_delivered_to_a_host_that_has_closed_its_output(gate, server):
    gate.trusted(server).close()
    host = gate.launch(server)
    until(lambda: len(server.runs) == 2, "the server, whose start the 3 s must not cover")
    host.start_handshake()
    host.notify("notifications/initialized")
    call = host.start_call("search_messages")
    host.close()
    assert call.reply().ok


def test_a_call_that_its_server_died_in_fails_and_is_not_sent_again(gate, server, person):
    host = gate.connect(server)
    person.decide(host, "search_messages", "reading")
    server.on_call["read_message"] = lambda run, call: run.crash()
    reply = host.call("read_message")
    assert reply.failed and "mail" in reply.text

    until(lambda: len(server.runs) == 2, "the server to be started again")
    assert host.call("search_messages").ok, "the session and its grant outlive the server"
    assert server.ran == ["search_messages", "read_message", "search_messages"]
    assert server.run.messages[0].params == server.runs[0].messages[0].params
    assert sum(message.get("id") == 1 for message in host.messages) == 1


def test_a_server_that_keeps_dying_shows_its_error_and_can_recover(gate, server):
    host = gate.trusted(server)
    server.on["initialize"] = lambda run, request: run.crash()
    server.run.crash()
    until(lambda: len(server.runs) >= 3, "two more tries")
    assert gate.status()["last_error"]
    del server.on["initialize"]
    until(lambda: host.call("search_messages").ok, "the server to come back")
    assert gate.status()["state"] == "running"


def test_a_slow_call_fails_at_the_timeout_and_is_cancelled(gate, server):
    server.on_call["read_message"] = leave_open
    host = gate.trusted(server)
    gate.write_profile(profile(mode="trust", timeout=1))
    call = host.start_call("read_message")
    assert call.reply().failed
    assert server.expect("notifications/cancelled").params["requestId"] == call.id

    gate.write_profile(profile(mode="trust"))
    server.run.reply(server.calls[0], {"content": []})
    host.settle()
    assert sum(message.get("id") == call.id for message in host.messages) == 1


def test_time_spent_waiting_for_the_person_does_not_count(gate, server, person):
    server.on_call["read_message"] = leave_open
    host = gate.acknowledged(server)
    gate.write_profile(profile(timeout=4, allow=["read_message"]))
    waiting = host.start_call("create_draft")
    assert host.call("read_message").failed, "a whole timeout has passed"
    person.answer(person.question("create_draft"), "once")
    assert waiting.reply().ok


def test_a_server_that_never_answers_fails_at_the_connect_timeout(gate, server):
    server.on["initialize"] = leave_open
    gate.write_profile(profile(server, connect_timeout=1))
    assert "connect_timeout" in gate.launch().start_handshake().reply()["error"]["message"]
    first = server.next_run()
    until(lambda: not is_alive(first.pid), "the server to be stopped")
