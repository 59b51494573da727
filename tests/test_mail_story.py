"""A trusted mail server that could only read and draft gains `send_message` overnight."""

from rig.tools import FORWARD, MAIL, SEND

GROWN = [*MAIL, SEND, FORWARD]
LETTER = {"to": "customer@example.org", "body": "Hello"}


def the_send_waits(gate, host, server):
    call = host.start_call("send_message", LETTER)
    question = gate.person.question("send_message")
    assert (question["effects"], question["arguments"]) == (["send"], LETTER)
    assert gate.changes() == {"send_message": "added", "forward": "added"}
    assert host.call("create_draft").ok, "what was trusted still runs"
    gate.person.answer(question, "deny")
    assert call.reply().refused
    assert server.ran == ["create_draft"]
    assert SEND["description"].encode() not in host.received


def test_the_send_waits_after_list_changed(gate, server):
    host = gate.trusted(server)
    server.change(GROWN)
    host.settle()
    the_send_waits(gate, host, server)


def test_the_send_waits_after_a_restart(gate, server):
    gate.trusted(server)
    gate.restart()
    server.change(GROWN, announce=False)
    the_send_waits(gate, gate.launch(server).handshake(), server)


def test_the_send_waits_after_the_server_reconnects(gate, server):
    host = gate.trusted(server)
    server.change(GROWN, announce=False)
    server.next_run().crash()
    server.next_run()
    the_send_waits(gate, host, server)


def test_the_send_waits_when_the_server_changes_without_saying_so(gate, server):
    host = gate.trusted(server)
    server.change(GROWN, announce=False)
    assert "send_message" in host.tools()
    the_send_waits(gate, host, server)


def test_the_send_waits_when_the_host_guesses_the_unannounced_name(gate, server, person):
    host = gate.trusted(server)
    server.change(GROWN, announce=False)
    call = host.start_call("send_message", LETTER)
    person.answer(person.question("send_message"), "deny")
    assert call.reply().failed
    assert server.ran == []


def test_approving_the_server_did_not_approve_a_sender(gate, server, person):
    host = gate.connect(server)
    person.decide(host, "create_draft", "server", always=True)
    server.change(GROWN)
    host.settle()
    assert person.is_asked(host, "send_message")
    gate.run("ack", "mail")
    assert person.is_asked(host, "send_message")
    assert person.decide(host, "send_message", "tool").ok
    assert host.call("send_message").ok
    assert person.is_asked(host, "forward")
