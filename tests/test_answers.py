"""What each answer grants, and for how long."""

import pytest

from rig.tools import FULL_MAIL, MAIL
from rig.waiting import until


@pytest.fixture
def server(full_server):
    return full_server


@pytest.fixture
def host(gate, server):
    return gate.connect(server)


def runs_unasked(person, host):
    names = [tool["name"] for tool in FULL_MAIL]
    return {name for name in names if not person.is_asked(host, name)}


READERS = {"search_messages", "read_message"}
WRITERS = {"create_draft", "create_label"}


def test_a_question_shows_the_call_and_nothing_runs_before_its_answer(host, server, person):
    arguments = {"to": "a@example.org", "body": "Hello"}
    call = host.start_call("send_message", arguments)
    question = person.question()
    assert (
        question.items()
        >= {
            "kind": "call",
            "profile": "default",
            "server": "mail",
            "tool": "send_message",
            "effects": ["send"],
            "arguments": arguments,
        }.items()
    )
    host.settle()
    assert server.ran == []
    assert not call.answered

    person.answer(question, "once")
    assert call.reply().text == "ran send_message"
    assert person.pending() == []


@pytest.mark.parametrize(
    ("asked", "answer", "covered"),
    [
        ("search_messages", "once", set()),
        ("create_draft", "tool", {"create_draft"}),
        ("send_message", "tool", {"send_message"}),
        ("search_messages", "reading", READERS),
        ("search_messages", "server", READERS | WRITERS),
        ("create_draft", "server", READERS | WRITERS),
        ("send_message", "server", READERS | WRITERS | {"send_message", "forward"}),
    ],
)
def test_an_answer_covers_just_what_it_says(host, person, asked, answer, covered):
    assert person.decide(host, asked, answer).ok
    assert runs_unasked(person, host) == covered


def test_reading_is_offered_only_for_a_reader(host, server, person):
    host.start_call("create_draft")
    question = person.question()
    assert person.answer(question, "reading", code=None).returncode != 0
    assert person.question()["id"] == question["id"]
    assert server.ran == []


@pytest.mark.parametrize("answer", ["tool", "reading", "server"])
def test_a_grant_belongs_to_its_session(gate, host, server, person, answer):
    other = gate.connect(server)
    person.decide(host, "search_messages", answer)
    assert [grant["duration"] for grant in gate.json("grants")] == ["session"]
    assert person.is_asked(other, "search_messages")

    host.close()
    until(lambda: gate.json("grants") == [], "the grant to end with its session")
    assert person.is_asked(gate.connect(server), "search_messages")


@pytest.mark.parametrize("answer", ["tool", "reading", "server"])
def test_always_reaches_every_session_and_survives_a_restart(gate, host, server, person, answer):
    other = gate.connect(server)
    person.decide(host, "search_messages", answer, always=True)
    assert other.call("search_messages").ok

    gate.restart()
    [grant] = gate.json("grants")
    assert (grant["server"], grant["duration"]) == ("mail", "always")
    host = gate.connect(server)
    assert host.call("search_messages").ok
    assert person.is_asked(host, "send_message")


def test_a_grant_belongs_to_its_server(gate, host, person):
    person.decide(host, "search_messages", "server", always=True)
    assert person.is_asked(gate.connect(gate.mock(MAIL), server="other"), "search_messages")


def test_a_refusal_says_that_nothing_ran_and_not_how_to_approve(host, server, person):
    call = host.start_call("send_message")
    question = person.question()
    person.answer(question, "deny")
    reply = call.reply()
    assert reply.refused
    assert "send_message" in reply.text
    assert "nothing" in reply.text.lower() or "not run" in reply.text
    for hint in ("askfirst answer", "--always", "pending", "allow ="):
        assert hint not in reply.text
    assert server.ran == []


def test_after_three_denials_in_a_row_a_tool_stops_asking_for_that_session(
    gate, host, server, person
):
    for _ in range(3):
        person.decide(host, "send_message", "deny")
    assert host.call("send_message").refused
    assert person.pending() == []
    assert person.is_asked(host, "create_draft")
    assert person.is_asked(gate.connect(server), "send_message")


def test_an_approval_starts_the_count_of_denials_again(host, person):
    for answer in ("deny", "deny", "once", "deny", "deny"):
        person.decide(host, "send_message", answer)
    assert person.decide(host, "send_message", "once").ok


def test_a_blocked_tool_is_hidden_everywhere_until_unblocked(gate, host, server, person):
    other = gate.connect(server)
    assert person.decide(host, "send_message", "block").failed
    other.expect("notifications/tools/list_changed")
    assert "send_message" not in other.tools()
    assert other.call("send_message").code == -32602

    gate.restart()
    host = gate.connect(server)
    assert "send_message" not in host.listed
    gate.run("unblock", "mail", "send_message")
    host.expect("notifications/tools/list_changed")
    assert "send_message" in host.tools()
    assert person.is_asked(host, "send_message")
    assert server.ran == []


def test_an_answer_counts_once(gate, host, server, person):
    call = host.start_call("send_message")
    question = person.question()
    person.answer(question, "once")
    call.reply()
    host.start_call("send_message")
    person.question()
    person.answer(question, "once", code=1)
    person.answer({**question, "id": "no-such-question"}, "tool", code=1)
    assert server.ran == ["send_message"]


def test_a_question_from_before_a_restart_approves_nothing_after_it(gate, host, server, person):
    host.start_call("search_messages")
    old = person.question()
    gate.restart()
    gate.connect(server).start_call("send_message")
    person.question()
    person.answer(old, "once", code=1)
    assert server.ran == []


def test_always_never_turns_once_into_a_grant(gate, host, person):
    host.start_call("send_message")
    person.answer(person.question(), "once", always=True, code=None)
    assert gate.json("grants") == []
