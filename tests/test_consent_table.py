"""One test for each cell of the consent table. The first row that fits decides."""

import pytest

from rig.profiles import profile
from rig.tools import DRAFT, MAIL, READ, SEARCH, SEND
from rig.waiting import until

MODES = ["ask", "trust", "unattended"]
ASKS_OR_REFUSED = list(zip(MODES, ["asks", "asks", "refused"], strict=True))


def outcome(gate, host, server, tool):
    """What a call meets: "runs", "asks", "refused" or "hidden"."""
    ran = len(server.calls)
    call = host.start_call(tool)
    found = until(lambda: call.answered or gate.person.pending(), "a reply or a question")
    host.settle()
    if found is not True:
        assert len(server.calls) == ran
        gate.person.answer(found[0], "once")
        assert call.reply().ok
        return "asks"
    reply = call.reply()
    assert len(server.calls) == ran + reply.ok
    assert gate.person.pending() == []
    if reply.code == -32602:
        assert tool not in host.tools()
        return "hidden"
    assert reply.ok or reply.refused
    return "runs" if reply.ok else "refused"


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "rule",
    [{"exclude": ["create_draft"]}, {"include": ["read_*"]}, {"forbidden": ["mail/create_draft"]}],
    ids=["excluded", "not included", "forbidden"],
)
def test_a_tool_that_a_rule_hides(gate, server, mode, rule):
    host = gate.acknowledged(server, mode=mode, allow=["*"], **rule)
    assert outcome(gate, host, server, "create_draft") == "hidden"


@pytest.mark.parametrize("mode", MODES)
def test_a_blocked_tool(gate, server, person, mode):
    person.decide(gate.connect(server), "create_draft", "block")
    host = gate.acknowledged(server, mode=mode, allow=["*"])
    assert outcome(gate, host, server, "create_draft") == "hidden"


@pytest.mark.parametrize(("mode", "expected"), ASKS_OR_REFUSED)
def test_a_tool_of_the_first_listing(gate, server, mode, expected):
    gate.write_profile(profile(mode=mode, allow=["*"]))
    host = gate.connect(server)
    # Twice, since `once` acknowledges nothing.
    assert [outcome(gate, host, server, "read_message") for _ in range(2)] == [expected] * 2


@pytest.mark.parametrize(("mode", "expected"), ASKS_OR_REFUSED)
def test_a_new_or_changed_tool(gate, mode, expected):
    server = gate.mock([SEARCH])
    host = gate.acknowledged(server, mode=mode, allow=["*"])
    server.change([{**SEARCH, "description": "Search all mail."}, READ])
    host.tools()
    assert outcome(gate, host, server, "search_messages") == expected
    assert outcome(gate, host, server, "read_message") == expected


@pytest.mark.parametrize(("mode", "expected"), ASKS_OR_REFUSED)
def test_a_tool_in_consent_required(gate, server, person, mode, expected):
    person.decide(gate.connect(server), "read_message", "server", always=True)
    host = gate.acknowledged(server, mode=mode, allow=["*"], consent_required=["read_message"])
    assert [outcome(gate, host, server, "read_message") for _ in range(2)] == [expected] * 2


@pytest.mark.parametrize("mode", MODES)
def test_a_tool_that_a_grant_covers(gate, full_server, person, mode):
    person.decide(gate.connect(full_server), "send_message", "tool", always=True)
    gate.write_profile(profile(mode=mode))
    assert outcome(gate, gate.connect(full_server), full_server, "send_message") == "runs"


@pytest.mark.parametrize("mode", MODES)
def test_a_tool_in_allow(gate, full_server, mode):
    host = gate.acknowledged(full_server, mode=mode, allow=["send_message"])
    assert outcome(gate, host, full_server, "send_message") == "runs"


@pytest.mark.parametrize(("mode", "expected"), ASKS_OR_REFUSED)
def test_an_acknowledged_tool_that_was_revoked(gate, server, person, mode, expected):
    host = gate.connect(server)
    person.decide(host, "read_message", "tool", always=True)
    gate.run("revoke", "mail", "read_message")
    gate.write_profile(profile(mode=mode))
    assert outcome(gate, host, server, "read_message") == expected


@pytest.mark.parametrize(("mode", "expected"), ASKS_OR_REFUSED)
def test_an_acknowledged_tool_that_brought_a_new_effect(gate, server, mode, expected):
    host = gate.acknowledged(server, mode=mode)
    server.change([*MAIL, SEND])
    host.tools()
    gate.run("ack", "mail")
    assert outcome(gate, host, server, "send_message") == expected


@pytest.mark.parametrize(
    ("mode", "reader", "others"),
    [("ask", "asks", "asks"), ("trust", "runs", "runs"), ("unattended", "runs", "refused")],
)
def test_an_acknowledged_tool(gate, mode, reader, others):
    server = gate.mock([READ, DRAFT, SEND])
    host = gate.acknowledged(server, mode=mode)
    assert outcome(gate, host, server, "read_message") == reader
    assert outcome(gate, host, server, "create_draft") == others
    assert outcome(gate, host, server, "send_message") == others
