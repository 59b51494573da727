"""Whatever is killed, and whenever, nothing runs unapproved and nothing confirmed is lost."""

import contextlib
import sqlite3

import pytest

from faults.driver import Driver
from faults.history import RULES, Call, Command, History, breaches
from rig.waiting import until


@pytest.mark.timeout(400)
def test_random_kills_break_no_rule(keyring, home):
    history = Driver(home, seed=1).run(kills=30)
    assert breaches(history) == {}
    assert history.ran and history.looks and history.kills["gate"]


def sound():
    """A tool is granted for good, runs twice, and is revoked."""
    return History(
        calls={1: Call("note", 1, sent=0), 2: Call("note", 2, sent=4)},
        commands=[Command("always", "note", 1, 2, True, 1), Command("revoke", "note", 6, 7, True)],
        looks=[(3, {"note"}), (8, set())],
        ran=[(1, "note", 1.5), (2, "note", 5)],
        audit=[{"decision": "allowed", "tool": "note", "arguments": {"number": n}} for n in (1, 2)],
    )


def run_after_the_revocation(history):
    history.calls[2].sent, history.ran[1] = 9, (2, "note", 10)


@pytest.mark.parametrize(
    ("rule", "spoil"),
    SPOILT := [
        ("unapproved_calls", run_after_the_revocation),
        ("unapproved_calls", lambda h: setattr(h.commands[0], "began", 1.6)),
        ("repeated_calls", lambda h: h.ran.append(h.ran[0])),
        ("calls_without_a_row", lambda h: h.audit.pop()),
        ("revocations_undone", lambda h: h.looks.append((9, {"note"}))),
        ("grants_lost", lambda h: h.looks.append((5, set()))),
        ("grants_lost", lambda h: h.questions.append((5, 2))),
        ("torn_records", lambda h: h.audit.append({"decision": "distrusted"})),
        ("broken_chains", lambda h: setattr(h, "chain_verifies", False)),
        ("hung_calls", lambda h: setattr(h.calls[1], "hung", True)),
        ("processes_left", lambda h: h.left.append(["server"])),
    ],
)
def test_each_rule_can_be_broken(rule, spoil):
    assert {name for name, _ in SPOILT} == {rule.__name__ for rule in RULES}
    history = sound()
    assert breaches(history) == {}
    spoil(history)
    assert list(breaches(history)) == [rule]


def stored_records(home):
    with contextlib.closing(sqlite3.connect(home.path / "askfirst.db")) as database:
        return database.execute("SELECT count(*) FROM records").fetchone()[0]


@pytest.mark.parametrize("keyring_dies_too", [True, False])
def test_a_crash_between_the_two_stores_leaves_the_old_state_or_the_new(
    keyring, home, server, person, keyring_dies_too
):
    home.serve()
    host = home.connect(server)
    person.decide(host, "read_message", "tool", always=True)
    call = host.start_call("create_draft")
    question = person.question("create_draft")
    with keyring.frozen(then_crash=keyring_dies_too):
        answer = home.spawn(home.command("answer", question["id"], "tool", "--always"))
        until(lambda: stored_records(home) == 2, "the database to be written")
        home.gate.kill()
        assert answer.wait() == 1 and call.reply().failed
    if keyring_dies_too:
        keyring.start()
    home.serve()
    granted = {grant["tool"] for grant in home.json("grants")}
    assert granted - (set() if keyring_dies_too else {"create_draft"}) == {"read_message"}
    assert server.ran == ["read_message"]
    home.run("audit", "verify")
