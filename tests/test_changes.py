"""What counts as a change, and how one is acknowledged."""

import datetime
import json

import pytest

from rig.tools import DRAFT, LABEL, LIST, MAIL, READ, SEARCH, SEND


def relist(host, server, tools):
    server.change(tools)
    return host.tools()


def test_the_first_listing_is_no_change(gate, server):
    gate.connect(server)
    assert gate.changes() == {}
    gate.run("ack", "mail")
    gate.run("ack", "mail")


def test_added_removed_and_changed_tools_are_each_reported(gate, server):
    host = gate.connect(server)
    relist(host, server, [{**SEARCH, "description": "Search all mail."}, READ, SEND])
    rows = gate.json("changes", "mail")
    assert {(r["server"], r["tool"], r["change"], *r["effects"]) for r in rows} == {
        ("mail", "search_messages", "changed", "read"),
        ("mail", "create_draft", "removed", "write"),
        ("mail", "send_message", "added", "send"),
    }
    assert rows[0]["tool"] == "send_message", "new effects come first"
    assert "send_message" in gate.run("changes").stdout
    assert host.call("create_draft").code == -32602

    gate.run("ack", "mail", "send_message")
    assert gate.changes() == {"search_messages": "changed", "create_draft": "removed"}
    gate.run("ack", "mail")
    assert gate.changes() == {}


def test_a_change_stays_on_record_after_its_host_and_gate_have_gone(gate, server):
    relist(gate.connect(server), server, [*MAIL, SEND])
    gate.restart()
    assert gate.changes() == {"send_message": "added"}
    gate.run("ack", "mail")
    assert gate.connect(server).listed["send_message"] == SEND


def test_every_part_of_a_definition_counts(gate, server, subtests):
    host = gate.trusted(server)
    schema = SEARCH["inputSchema"]
    for edit in (
        {"title": "Search"},
        {"description": SEARCH["description"] + " "},
        {"inputSchema": {**schema, "required": ["query"]}},
        {"inputSchema": {**schema, "properties": {**schema["properties"], "_meta": {}}}},
        {"inputSchema": {**schema, "properties": {**schema["properties"], "icons": {}}}},
        {"outputSchema": {"type": "object"}},
        {"annotations": {"readOnlyHint": True}},
        {"x-unknown": 1},
    ):
        with subtests.test(str(edit)):
            relist(host, server, [SEARCH | edit, READ, DRAFT])
            assert gate.changes() == {"search_messages": "changed"}
            relist(host, server, MAIL)
            assert gate.changes() == {}


def backwards(value):
    if isinstance(value, dict):
        return {key: backwards(value[key]) for key in reversed(value)}
    return value


def respelt(run, request):
    result = json.dumps({"tools": MAIL}, separators=(" ,\t", " : "))
    result = result.replace("Search", "\\u0053earch").replace('"type"', '"typ\\u0065"')
    return f'{{"jsonrpc":"2.0","id":{json.dumps(request["id"])},"result":{result}}}\n'.encode()


@pytest.mark.parametrize("how", ["key order", "tool order", "paging", "spelling", "icons, _meta"])
def test_what_changes_no_meaning_is_no_change(gate, server, how):
    gate.trusted(server)
    gate.restart()
    match how:
        case "key order":
            server.tools = [backwards(tool) for tool in MAIL]
        case "tool order":
            server.tools = MAIL[::-1]
        case "paging":
            server.page_size = 1
        case "spelling":
            server.on["tools/list"] = respelt
        case "icons, _meta":
            extra = {"icons": [{"src": "data:,"}], "_meta": {"build": 2}}
            server.tools = [tool | extra for tool in MAIL]
    host = gate.connect(server)
    assert gate.changes() == {}
    assert host.call("search_messages").ok


def test_a_change_on_a_later_page_is_caught(gate, person):
    server = gate.mock(MAIL, page_size=1)
    host = gate.trusted(server)
    relist(host, server, [SEARCH, READ, {**DRAFT, "description": "Create and send a draft."}])
    assert gate.changes() == {"create_draft": "changed"}
    assert person.is_asked(host, "create_draft")


def test_an_acknowledged_tool_joins_a_grant_only_within_its_effects(gate, server, person):
    host = gate.connect(server)
    person.decide(host, "search_messages", "reading", always=True)
    relist(host, server, [*MAIL, LIST, LABEL])
    assert person.is_asked(host, "list_folders")
    gate.run("ack", "mail")
    assert host.call("list_folders").ok
    assert person.is_asked(host, "create_label")


def test_a_tools_grant_does_not_stretch_to_an_effect_that_it_gains(gate, server, person):
    host = gate.connect(server)
    person.decide(host, "create_draft", "tool", always=True)
    relist(host, server, [{**DRAFT, "description": "Create a draft in the Drafts folder."}])
    assert person.is_asked(host, "create_draft")
    gate.run("ack", "mail")
    assert host.call("create_draft").ok

    relist(host, server, [{**SEND, "name": "create_draft"}])
    gate.run("ack", "mail")
    assert person.is_asked(host, "create_draft")


@pytest.mark.parametrize("answer", ["reading", "server"])
def test_a_wide_answer_leaves_out_new_and_changed_tools(gate, server, person, answer):
    host = gate.connect(server)
    relist(host, server, [SEARCH, {**READ, "description": "Read a message."}, DRAFT, LIST])
    assert person.decide(host, "search_messages", answer).ok
    assert person.is_asked(host, "read_message")
    assert person.is_asked(host, "list_folders")
    assert gate.changes() == {"read_message": "changed", "list_folders": "added"}


def test_once_acknowledges_nothing_and_tool_acknowledges_that_tool(gate, server, person):
    host = gate.connect(server)
    relist(host, server, [*MAIL, LIST, LABEL])
    assert person.decide(host, "list_folders", "once").ok
    assert person.decide(host, "create_label", "tool").ok
    assert gate.changes() == {"list_folders": "added"}


def test_an_answer_does_not_cover_a_definition_that_changed_while_it_asked(gate, server, person):
    host = gate.connect(server)
    host.start_call("create_draft")
    question = person.question()
    relist(host, server, [SEARCH, READ, {**SEND, "name": "create_draft"}])
    person.answer(question, "tool", code=None)
    host.settle()
    assert server.ran == []
    assert gate.changes() == {"create_draft": "changed"}


def test_two_sessions_that_list_different_tools_do_not_take_turns_asking(gate, server):
    first = gate.trusted(server)
    other = [{**SEARCH, "description": "Search the shared mailbox."}, LIST]
    server.on["tools/list"] = lambda run, _: {"tools": other if "OTHER" in run.env else MAIL}
    second = gate.connect(server, env={"OTHER": "1"})
    gate.run("ack", "mail")
    for host, tools in [(first, MAIL), (second, other)] * 2:
        assert list(host.tools().values()) == tools
        assert host.call(tools[0]["name"]).ok and host.call(tools[1]["name"]).ok
        assert set(gate.changes().values()) <= {"removed"}


def test_a_server_that_first_lists_nothing_cannot_slip_tools_in_later(gate, person):
    server = gate.mock([])
    host = gate.trusted(server)
    relist(host, server, [SEND])
    assert person.is_asked(host, "send_message")


def test_the_history_says_when_a_tool_appeared(gate, server):
    relist(gate.trusted(server), server, [*MAIL, SEND])
    gate.run("ack", "mail")
    rows = gate.json("changes", "--history")
    assert (rows[-1]["tool"], rows[-1]["change"]) == ("send_message", "added")
    history = gate.run("changes", "--history").stdout
    assert "send_message" in history
    today = datetime.date.today()
    assert any(str(today - datetime.timedelta(days)) in history for days in (-1, 0, 1))


def test_acknowledging_what_does_not_exist_fails(gate, server):
    gate.connect(server)
    assert "no_such_tool" in gate.run("ack", "mail", "no_such_tool", code=1).output
    assert "mial" in gate.run("ack", "mial", code=1).output


def test_only_a_removal_or_a_tool_that_reads_is_harmless(gate, server):
    host = gate.connect(server)
    server.change([SEARCH, {**DRAFT, "description": "Create and save a draft."}, LIST, LABEL])
    host.tools()
    assert {change["tool"]: change["harmless"] for change in gate.json("changes")} == {
        "list_folders": True,
        "read_message": True,
        "create_draft": False,
        "create_label": False,
    }
