"""Resources and prompts as tools, for hosts that only know tools."""

import pytest

from rig.profiles import profile
from rig.tools import MAIL, tool

RESOURCE_TOOLS = {"list_resources", "read_resource"}
PROMPT_TOOLS = {"list_prompts", "get_prompt"}


@pytest.fixture
def server(server):
    server.capabilities |= {"resources": {}, "prompts": {}}
    greeting = {"role": "user", "content": {"type": "text", "text": "Dear reader"}}
    server.on |= {
        "resources/list": lambda *_: {"resources": [{"uri": "mail://inbox", "name": "Inbox"}]},
        "resources/read": lambda _, m: {"contents": [{"uri": m.params["uri"], "text": "3 new"}]},
        "prompts/list": lambda *_: {"prompts": [{"name": "greeting"}]},
        "prompts/get": lambda *_: {"messages": [greeting]},
    }
    return server


def added(host):
    return set(host.listed) - {tool["name"] for tool in MAIL}


def test_they_are_off_unless_asked_for(gate, server):
    host = gate.connect(server)
    assert added(host) == set()
    assert host.call("list_resources").code == -32602


def test_they_are_gated_like_any_reader(gate, server, person):
    gate.write_profile(profile(utilities=True))
    host = gate.connect(server)
    assert added(host) == RESOURCE_TOOLS | PROMPT_TOOLS
    call = host.start_call("read_resource", {"uri": "mail://inbox"})
    question = person.question("read_resource")
    assert question["effects"] == ["read"]
    assert b"resources/read" not in server.received
    person.answer(question, "reading")

    assert b"3 new" in call.reply().raw
    assert "mail://inbox" in host.call("list_resources").text
    assert "greeting" in host.call("list_prompts").text
    assert "Dear reader" in host.call("get_prompt", {"name": "greeting"}).text
    assert server.ran == []


@pytest.mark.parametrize(
    ("kind", "left"), [("resources", PROMPT_TOOLS), ("prompts", RESOURCE_TOOLS)]
)
def test_they_obey_the_switches(gate, server, kind, left):
    host = gate.acknowledged(server, mode="trust", utilities=True, **{kind: False})
    assert added(host) == left
    assert host.call(f"list_{kind}").code == -32602


def test_they_cover_only_what_the_server_offers(gate, server):
    del server.capabilities["prompts"]
    assert added(gate.acknowledged(server, utilities=True)) == RESOURCE_TOOLS


def test_a_servers_own_tool_keeps_its_name(gate, server):
    own = tool("list_resources", "List the meeting rooms.")
    server.tools.append(own)
    host = gate.acknowledged(server, mode="trust", utilities=True)
    assert host.listed["list_resources"] == own
    assert host.call("list_resources").text == "ran list_resources"


def test_a_servers_error_becomes_the_tools_error(gate, server):
    server.on["resources/read"] = lambda run, m: run.fail(m, -32002, "no such folder")
    host = gate.acknowledged(server, mode="trust", utilities=True)
    reply = host.call("read_resource", {"uri": "mail://nowhere"})
    assert reply.failed and "no such folder" in reply.text
