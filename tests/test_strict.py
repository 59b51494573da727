"""Strict mode: a preview first, then the same call once with `confirm`."""

import pytest

from rig.profiles import profile
from rig.tools import tool

LETTER = {"to": "a@example.org", "body": "Hello"}
CONFIRMED = {**LETTER, "confirm": True}
RULES = {"mode": "unattended", "consent_required": ["effect:send"]}


@pytest.fixture
def server(full_server):
    return full_server


@pytest.fixture
def host(gate, server):
    return gate.acknowledged(server, strict=True, **RULES)


def test_only_consent_required_tools_gain_the_flag(host):
    properties = {n: t["inputSchema"]["properties"] for n, t in host.tools().items()}
    assert {name for name in properties if "confirm" in properties[name]} == {
        "send_message",
        "forward",
    }
    assert properties["send_message"]["confirm"]["type"] == "boolean"


@pytest.mark.parametrize("flag", [{}, {"confirm": False}])
def test_a_preview_runs_nothing_and_its_confirmation_runs_without_the_flag(host, server, flag):
    preview = host.call("send_message", LETTER | flag).text
    assert "send_message" in preview and "a@example.org" in preview
    assert server.ran == []
    assert host.call("send_message", dict(reversed(CONFIRMED.items()))).ok
    assert [call.params["arguments"] for call in server.calls] == [LETTER]


def test_confirming_with_no_preview_runs_nothing_however_often(host, server):
    assert host.call("send_message", CONFIRMED).refused
    assert host.call("send_message", CONFIRMED).refused
    assert server.ran == []


def test_confirming_other_arguments_or_another_tool_runs_nothing(host, server):
    host.call("send_message", LETTER)
    assert host.call("send_message", {**CONFIRMED, "to": "b@example.org"}).refused
    assert host.call("send_message", {**CONFIRMED, "cc": "b@example.org"}).refused
    assert host.call("forward", CONFIRMED).refused
    assert server.ran == []


def test_numbers_that_a_float_would_merge_are_other_arguments(host, server):
    host.call("forward", {"id": 2**64})
    assert host.call("forward", {"id": 2**64 + 1, "confirm": True}).refused
    assert server.ran == []


def test_confirming_twice_runs_once(host, server):
    host.call("send_message", LETTER)
    calls = [host.start_call("send_message", CONFIRMED) for _ in range(2)]
    assert [call.reply().ok for call in calls] == [True, False]
    assert server.ran == ["send_message"]


def test_confirming_from_another_session_runs_nothing(gate, host, server):
    host.call("send_message", LETTER)
    assert gate.connect(server).call("send_message", CONFIRMED).refused
    assert server.ran == []


def test_only_true_confirms(host, server):
    host.call("send_message", LETTER)
    for value in ("true", 1, [True], None):
        host.call("send_message", {**LETTER, "confirm": value})
    assert server.ran == []


def test_a_tool_with_a_confirm_of_its_own_keeps_it(gate):
    server = gate.mock([tool("send_message", "Send an email.", "to", "confirm")])
    host = gate.acknowledged(server, strict=True, **RULES)
    assert "askfirst_confirm" in host.tools()["send_message"]["inputSchema"]["properties"]
    host.call("send_message", CONFIRMED)
    assert server.ran == []
    assert host.call("send_message", {**CONFIRMED, "askfirst_confirm": True}).ok
    assert server.calls[0].params["arguments"] == CONFIRMED


def test_where_there_is_a_person_the_second_call_still_asks(gate, server, person):
    host = gate.acknowledged(server, mode="trust", strict=True, consent_required=["send_message"])
    host.call("send_message", LETTER)
    assert person.pending() == []
    assert person.decide(host, "send_message", "once", CONFIRMED).ok
    assert [call.params["arguments"] for call in server.calls] == [LETTER]


def test_a_preview_does_not_get_round_acknowledgement(gate, server):
    gate.write_profile(profile(strict=True, **RULES))
    host = gate.connect(server)
    host.call("send_message", LETTER)
    assert host.call("send_message", CONFIRMED).refused
    assert server.ran == []


def test_the_flag_of_serve_tightens_every_profile(home, server):
    home.serve("--strict")
    host = home.acknowledged(server, strict=False, **RULES)
    host.call("send_message", LETTER)
    assert host.call("send_message", CONFIRMED).ok
    assert server.ran == ["send_message"]
