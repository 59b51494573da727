"""Calls that wait for the person: shared prompts, cancellation, time-outs and late approval."""

import pytest

from rig.profiles import profile
from rig.waiting import until


def test_calls_that_wait_on_the_same_question_share_one_prompt(gate, server, person):
    host = gate.connect(server)
    calls = [host.start_call("create_draft", {"subject": str(n)}) for n in range(20)]
    host.settle()
    [question] = person.pending()
    person.answer(question, "tool")
    assert all(call.reply().ok for call in calls)
    assert [call["id"] for call in server.calls] == [call.id for call in calls]


def test_once_releases_only_the_call_shown(gate, server, person):
    host = gate.connect(server)
    calls = {name: host.start_call("create_draft", {"subject": name}) for name in "ab"}
    host.settle()
    first = person.question()
    person.answer(first, "once")
    assert calls.pop(first["arguments"]["subject"]).reply().ok
    assert [call.params["arguments"] for call in server.calls] == [first["arguments"]]

    second = person.question()
    assert second["id"] != first["id"]
    person.answer(second, "deny")
    assert calls[second["arguments"]["subject"]].reply().refused
    assert len(server.calls) == 1


def test_once_releases_one_of_two_identical_calls(gate, server, person):
    host = gate.connect(server)
    for _ in range(2):
        host.start_call("create_draft", {"subject": "a"})
    host.settle()
    person.answer(person.question(), "once")
    person.question()
    host.settle()
    assert len(server.calls) == 1


def test_a_wide_answer_releases_the_other_questions_that_it_covers(gate, full_server, person):
    host = gate.connect(full_server)
    search, read, _ = map(host.start_call, ["search_messages", "read_message", "send_message"])
    host.settle()
    person.answer(person.question("search_messages"), "reading")
    assert search.reply().ok and read.reply().ok
    assert [question["tool"] for question in person.pending()] == ["send_message"]


def test_a_waiting_call_delays_nothing_else(gate, server, person):
    host = gate.connect(server)
    person.decide(host, "search_messages", "tool")
    waiting = host.start_call("create_draft")
    assert host.call("search_messages").ok
    assert host.ask("ping").result == {}
    assert len(host.tools()) == 3
    assert not waiting.answered


def test_a_cancelled_call_never_runs(gate, server, person):
    host = gate.connect(server)
    call = host.start_call("create_draft")
    question = person.question()
    call.cancel()
    until(lambda: person.pending() == [], "the question to be withdrawn")
    person.answer(question, "tool", code=1)
    host.settle()
    assert server.ran == []
    assert not call.answered


def test_cancelling_the_call_shown_does_not_pass_its_approval_to_another(gate, server, person):
    host = gate.connect(server)
    shown = host.start_call("create_draft", {"subject": "shown"})
    question = person.question()
    host.start_call("create_draft", {"subject": "not shown"})
    shown.cancel()
    host.settle()
    person.answer(question, "once", code=None)
    host.settle()
    assert server.ran == []


def test_a_question_ends_with_its_host(gate, server, person):
    host = gate.connect(server)
    host.start_call("create_draft")
    question = person.question()
    host.process.kill()
    until(lambda: person.pending() == [], "the question to be withdrawn")
    person.answer(question, "once", code=1)
    assert server.ran == []


@pytest.fixture
def impatient(gate, server):
    gate.write_profile(profile(ask_timeout=1))
    return gate.connect(server)


def test_a_timed_out_call_never_runs_but_a_late_approval_serves_its_retry(
    impatient, server, person
):
    assert impatient.call("create_draft").refused
    person.answer(person.question("create_draft"), "tool")
    impatient.settle()
    assert server.ran == []
    assert impatient.call("create_draft").ok
    assert "notifications/progress" not in [message.method for message in impatient.messages]


def test_a_late_once_covers_one_identical_call(impatient, server, person):
    assert impatient.call("create_draft", {"subject": "a", "body": "b"}).refused
    person.answer(person.question("create_draft"), "once")
    assert impatient.call("create_draft", {"subject": "other", "body": "b"}).refused
    assert impatient.call("create_draft", {"body": "b", "subject": "a"}).ok
    assert impatient.call("create_draft", {"subject": "a", "body": "b"}).refused
    assert len(server.calls) == 1


def test_a_retry_joins_the_open_question(gate, impatient, server, person):
    assert impatient.call("create_draft").refused
    gate.write_profile(profile(ask_timeout=50))
    retry = impatient.start_call("create_draft")
    impatient.settle()
    [question] = person.pending()
    person.answer(question, "once")
    assert retry.reply().ok
    assert [call["id"] for call in server.calls] == [retry.id]


def test_a_host_that_sent_a_token_gets_progress_while_it_waits(gate, server, person):
    host = gate.connect(server)
    call = host.start_call("create_draft", _meta={"progressToken": 7})
    assert host.expect("notifications/progress").params["progressToken"] == 7
    person.answer(person.question(), "once")
    assert call.reply().ok
