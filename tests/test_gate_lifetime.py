"""One gate for each home: how it starts, restarts and quits."""

import json
import socket
import stat

import psutil

from rig import processes
from rig.files import survey
from rig.home import ASKFIRST
from rig.messages import META, STATELESS
from rig.server import leave_open, text_result
from rig.tools import MAIL, SEND
from rig.waiting import DEADLINE, until


def gates(home):
    return processes.running(home.root, "serve")


def test_ten_shims_at_once_start_one_gate(home, server, person):
    hosts = [home.launch(server) for _ in range(10)]
    greetings = [host.start_handshake() for host in hosts]
    for host, greeting in zip(hosts, greetings, strict=True):
        host.handshake(greeting)
    until(lambda: len(gates(home)) == 1, "one gate to be left")
    assert len(server.runs) == 10

    person.decide(hosts[0], "search_messages", "tool", always=True)
    assert all(host.call("search_messages").ok for host in hosts)


def test_a_gate_outlives_the_shim_that_started_it(home, server, person):
    first = home.connect(server)
    second = home.connect(server)
    person.decide(second, "search_messages", "tool")
    first.process.kill()
    first.process.wait()
    assert second.call("search_messages").ok


def test_a_second_serve_says_that_one_runs(gate):
    assert "already" in gate.run("serve", code=1).output
    assert gate.has_gate()


def test_status_fails_with_no_gate_and_starts_none(home):
    home.run("status", "--json", code=1)
    assert home.processes() == []


def test_the_home_flag_moves_everything(gate):
    elsewhere = gate.root / ("a long way down " * 8)
    gate.run("--home", elsewhere, "status", code=1)
    other = gate.spawn([ASKFIRST, "--home", elsewhere, "serve"])
    until(lambda: gate.run("--home", elsewhere, "status", code=None).returncode == 0, "a gate")
    gate.run("--home", elsewhere, "quit")
    assert other.wait(DEADLINE) == 0
    assert gate.has_gate()


def test_only_the_owner_can_reach_the_gate_and_its_files(gate, server, person):
    person.decide(gate.connect(server), "search_messages", "tool", always=True)
    process = psutil.Process(gate.gate.pid)
    assert process.net_connections("inet") == []
    assert stat.S_IMODE(gate.path.stat().st_mode) == 0o700
    for file, mode in survey(gate.path, lambda file: file.stat().st_mode).items():
        assert mode & 0o077 == 0, file


def test_a_shim_outlives_its_gate_and_never_sends_a_call_twice(gate, server, person):
    host = gate.connect(server, capabilities={"roots": {}})
    person.decide(host, "search_messages", "reading", always=True)
    server.on_call["read_message"] = leave_open
    running, waiting = host.start_call("read_message"), host.start_call("create_draft")
    person.question("create_draft")
    host.settle()

    gate.gate.kill()
    assert running.reply().failed and waiting.reply().failed
    assert host.call("search_messages").ok
    assert server.ran == ["search_messages", "read_message", "search_messages"]
    first, second = server.runs
    assert second.messages[0].params == first.messages[0].params
    assert second.messages[1].method == "notifications/initialized"
    assert sum(message.get("id") == 1 for message in host.messages) == 1


def test_a_restarted_gate_keeps_strict(home, full_server):
    home.serve("--strict")
    host = home.acknowledged(full_server, mode="unattended", consent_required=["send_message"])
    full_server.on["x/slow"] = leave_open
    slow = host.start("x/slow")
    full_server.expect("x/slow")
    home.gate.kill()
    assert slow.reply().failed
    assert "confirm" in host.tools()["send_message"]["inputSchema"]["properties"]


def test_after_quit_a_shim_refuses_calls_and_starts_nothing(gate, server):
    host = gate.trusted(server)
    gate.quit()
    for _ in range(2):
        reply = host.call("search_messages")
        assert reply.failed and "quit" in reply.text.lower()
    gate.await_processes(host.process)

    gate.serve()
    assert host.call("search_messages").ok


def test_quitting_lets_a_running_call_finish_and_refuses_a_waiting_one(gate, server, person):
    server.on["tools/call"] = leave_open
    host = gate.acknowledged(server, allow=["search_messages"])
    running, waiting = host.start_call("search_messages"), host.start_call("create_draft")
    request = server.expect("tools/call")
    person.question("create_draft")

    quitting = gate.spawn(gate.command("quit"))
    assert waiting.reply().failed
    server.run.reply(request, text_result("finished"))
    assert running.reply().text == "finished"
    assert quitting.wait(DEADLINE) == 0
    assert gate.gate.wait(DEADLINE) == 0
    assert server.ran == ["search_messages"]


def test_sigterm_ends_the_gate_and_its_servers(gate, server):
    gate.connect(server).close()
    gate.gate.terminate()
    assert gate.gate.wait(DEADLINE) == 0
    gate.await_processes()


def test_a_shim_from_a_later_release_is_told_why_it_cannot_work(gate):
    with socket.socket(socket.AF_UNIX) as shim:
        shim.connect(str(gate.path / "gate.sock"))
        shim.sendall(b'{"version":999,"purpose":"something new"}\n')
        assert "version 999" in json.loads(shim.makefile().readline())["refusal"]
    assert gate.has_gate()


def test_a_shim_from_an_earlier_release_is_told_to_restart_its_host(gate):
    with socket.socket(socket.AF_UNIX) as shim:
        shim.connect(str(gate.path / "gate.sock"))
        shim.sendall(b'{"version":1,"purpose":"control"}\n')
        assert "restart the host" in json.loads(shim.makefile().readline())["refusal"]
    assert gate.has_gate()


def test_a_stateless_host_keeps_its_subscription_across_a_gates_restart(gate):
    server = gate.mock(stateless=True)
    host = gate.connect(server, revision=STATELESS)
    subscription = host.start("subscriptions/listen", {"notifications": {"toolsListChanged": True}})
    host.expect("notifications/subscriptions/acknowledged")
    gate.quit()
    gate.serve()
    assert len(host.tools()) == 3
    server.change([*MAIL, SEND])
    notice = host.expect("notifications/tools/list_changed")
    assert notice.params["_meta"][META + "subscriptionId"] == subscription.id
    assert not subscription.answered


def test_a_serve_started_by_hand_takes_over_from_one_that_a_shim_started(home, server, person):
    host = home.connect(server)
    person.decide(host, "search_messages", "tool", always=True)
    own = home.spawn(home.command("serve", "--strict"))
    until(lambda: [process.pid for process in gates(home)] == [own.pid], "the first gate to go")
    until(home.has_gate, "the second gate")
    assert home.json("status")["strict"]
    assert host.call("search_messages").ok
