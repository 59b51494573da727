"""The keys of a profile that pick tools, by name, glob or effect."""

import pytest

from rig.profiles import profile
from rig.tools import FULL_MAIL, MAIL, SEND

ALL = {tool["name"] for tool in FULL_MAIL}


@pytest.mark.parametrize(
    ("rules", "listed"),
    [
        ({"include": ["search_*", "create_draft"]}, {"search_messages", "create_draft"}),
        ({"include": ["effect:read"]}, {"search_messages", "read_message"}),
        ({"include": []}, set()),
        ({"exclude": ["effect:send"]}, ALL - {"send_message", "forward"}),
        (
            {"include": ["*_message"], "exclude": ["effect:destroy"]},
            {"read_message", "send_message"},
        ),
        ({"include": ["forward"], "forbidden": ["*/forward"]}, set()),
        ({"forbidden": ["mail/create_*", "other/*"]}, ALL - {"create_draft", "create_label"}),
        ({"exclude": ["effect:spend"], "effects": {"forward": ["spend"]}}, ALL - {"forward"}),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
def test_a_hidden_tool_is_neither_listed_nor_callable(gate, full_server, rules, listed):
    host = gate.acknowledged(full_server, mode="trust", **rules)
    assert set(host.listed) == listed
    for name in ALL - listed:
        assert host.call(name).code == -32602
    for name in listed:
        assert host.call(name).ok
    assert set(full_server.ran) == listed


def test_rules_apply_to_a_defined_server_across_pages(gate):
    server = gate.mock(MAIL, page_size=1)
    gate.write_profile(profile(server, exclude=["read_message"]))
    assert list(gate.connect().listed) == ["search_messages", "create_draft"]


def test_a_rule_about_an_effect_hides_a_tool_that_does_not_exist_yet(gate, server):
    host = gate.acknowledged(server, exclude=["effect:send"])
    server.change([*MAIL, SEND])
    assert "send_message" not in host.tools()
    assert host.call("send_message").code == -32602


def test_a_profile_can_override_a_tools_effects(gate, server, person):
    host = gate.acknowledged(server, effects={"read_message": ["send"]})
    person.decide(host, "search_messages", "server")
    host.start_call("read_message")
    assert person.question("read_message")["effects"] == ["send"]


def test_no_answer_makes_a_consent_required_tool_stop_asking(gate, full_server, person):
    host = gate.acknowledged(full_server, consent_required=["effect:send"])
    call = host.start_call("send_message")
    question = person.question()
    if person.answer(question, "tool", always=True, code=None).returncode != 0:
        person.answer(question, "once")
    assert call.reply().ok
    assert person.is_asked(host, "send_message")


def test_a_rule_that_matches_no_tool_gets_a_warning(gate, server):
    gate.acknowledged(server, exclude=["delete_mesage"])
    assert "delete_mesage" in gate.run("tools", "mail").output
    assert "delete_mesage" in gate.run("status").output


@pytest.mark.parametrize(
    ("kind", "methods"),
    [
        ("resources", ["resources/list", "resources/read", "resources/templates/list"]),
        ("prompts", ["prompts/list", "prompts/get"]),
    ],
)
def test_resources_and_prompts_can_be_switched_off(gate, server, kind, methods):
    server.capabilities |= {"resources": {}, "prompts": {}}
    host = gate.acknowledged(server, **{kind: False})
    assert set(host.greeting["capabilities"]) == {"tools", "resources", "prompts"} - {kind}
    for method in methods:
        host.ask(method, {"uri": "mail://1", "name": "a"})
    assert not {message.method for message in server.messages} & set(methods)


def test_a_disabled_server_is_not_started(gate, server):
    gate.write_profile(profile(server, enabled=False))
    for command in (None, server):
        assert "disabled" in gate.launch(command).start_handshake().reply()["error"]["message"]
    assert server.runs == []
