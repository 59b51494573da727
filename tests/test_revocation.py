"""Revoking takes effect on the very next call, in every live session."""

import pytest


@pytest.mark.parametrize("always", [False, True])
@pytest.mark.parametrize("words", [["mail", "create_draft"], ["mail"], ["--all"]])
def test_the_very_next_call_asks_in_every_session(gate, server, person, words, always):
    hosts = [gate.connect(server), gate.connect(server)]
    person.decide(hosts[0], "create_draft", "tool", always=always)
    if not always:
        person.decide(hosts[1], "create_draft", "tool")
    assert all(host.call("create_draft").ok for host in hosts)
    assert {grant["tool"] for grant in gate.json("grants")} == {"create_draft"}

    gate.run("revoke", *words)
    assert all(person.is_asked(host, "create_draft") for host in hosts)
    assert gate.json("grants") == []


@pytest.mark.parametrize("always", [False, True])
def test_one_tool_can_be_revoked_out_of_a_wider_grant(gate, server, person, always):
    host = gate.connect(server)
    person.decide(host, "create_draft", "server", always=always)
    gate.run("revoke", "mail", "create_draft")
    assert person.is_asked(host, "create_draft")
    assert host.call("search_messages").ok

    assert person.decide(host, "create_draft", "tool").ok
    assert host.call("create_draft").ok


def test_revoking_one_server_leaves_the_others(gate, server, person):
    other = gate.connect(gate.mock(), server="other")
    person.decide(other, "create_draft", "tool")
    person.decide(gate.connect(server), "create_draft", "tool")
    gate.run("revoke", "mail")
    assert other.call("create_draft").ok


@pytest.mark.parametrize("words", [["mail", "create_draft"], ["mail"], ["--all"]])
def test_under_trust_a_revoked_tool_asks_even_after_a_restart(gate, server, person, words):
    host = gate.trusted(server)
    assert host.call("create_draft").ok
    gate.run("revoke", *words)
    assert person.is_asked(host, "create_draft")
    gate.restart()
    assert person.is_asked(gate.connect(server), "create_draft")


def test_a_revocation_survives_a_gate_that_is_killed_at_once(gate, server, person):
    host = gate.connect(server)
    person.decide(host, "create_draft", "tool", always=True)
    host.close()
    gate.run("revoke", "mail")
    gate.gate.kill()
    gate.gate.wait()
    gate.serve()
    assert person.is_asked(gate.connect(server), "create_draft")


def test_grants_can_be_seen_and_revoked_with_no_gate_running(gate, server, person):
    host = gate.connect(server)
    person.decide(host, "create_draft", "tool", always=True)
    host.close()
    gate.quit()
    assert len(gate.json("grants")) == 1
    gate.run("revoke", "--all")
    gate.serve()
    assert person.is_asked(gate.connect(server), "create_draft")


def test_revoking_a_late_once_stops_the_retry(gate, server, person):
    host = gate.acknowledged(server, ask_timeout=1)
    assert host.call("create_draft").refused
    person.answer(person.question(), "once")
    gate.run("revoke", "--all")
    assert host.call("create_draft").refused
