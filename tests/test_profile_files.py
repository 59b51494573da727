"""Profile files as people save them, edits that apply live, and files that make no sense."""

import pytest

from rig.processes import is_alive
from rig.profiles import profile
from rig.server import leave_open, text_result
from rig.waiting import until

FILTER = '# No drafts.\nmode = "trust"\n[mcp_servers.mail.tools]\nexclude = ["create_draft"]\n'


@pytest.mark.parametrize(
    "saved",
    [FILTER.encode("utf-8-sig"), FILTER.replace("\n", "\r\n").encode(), FILTER.encode("utf-16")],
    ids=["BOM", "CRLF", "UTF-16"],
)
def test_how_a_file_was_saved_changes_nothing(gate, server, saved):
    gate.write_profile(saved)
    assert list(gate.connect(server).listed) == ["search_messages", "read_message"]


@pytest.mark.parametrize(
    ("right", "wrong", "told"),
    [
        ("exclude", "exlude", ["4", "exlude", "exclude"]),
        ("mail.tools", "mail.tool", ["3", "tools"]),
        ("mcp_servers", "mcpServers", ["3", "mcp_servers"]),
        ('"trust"', '"trusted"', ["2", "mode"]),
        ('"create_draft"]', '"create_draft', ["4"]),
        ('"create_draft"', '"effect:sned"', ["4", "send"]),
    ],
)
def test_a_mistake_refuses_calls_and_says_where_until_mended(gate, server, right, wrong, told):
    host = gate.trusted(server)
    gate.write_profile(FILTER.replace(right, wrong), reload=False)
    reload = gate.run("reload", code=1)
    reply = host.call("create_draft")
    assert reply.failed
    assert server.ran == []
    for text in (reload.output, reply.text):
        for words in ("default.toml", *told):
            assert words in text.replace(str(gate.root), "")

    gate.write_profile(FILTER)
    assert host.call("read_message").ok


def test_a_mistyped_filter_never_means_no_filter(gate, server):
    gate.write_profile(FILTER.replace("exclude", "exlude"))
    host = gate.launch(server)
    if host.start_handshake().reply().ok:
        host.notify("notifications/initialized")
        host.ask("tools/list")
    assert b"exclude" in host.received
    assert b'"name":"create_draft"' not in host.received


def test_a_broken_profile_leaves_the_others_working(gate, server):
    gate.write_profile("mode = ", name="work")
    assert gate.trusted(server).call("read_message").ok


def test_a_saved_edit_applies_by_itself(gate, server):
    host = gate.trusted(server)
    gate.write_profile(FILTER, reload=False)
    until(lambda: "create_draft" not in host.tools(), "the edit to apply")
    host.expect("notifications/tools/list_changed")
    assert host.call("create_draft").code == -32602

    gate.profile_file().write_text(profile(mode="trust"))
    until(lambda: "create_draft" in host.tools(), "an edit in place to apply")
    assert len(server.runs) == 1


def test_disabling_a_server_stops_the_very_next_call(gate, server):
    host = gate.trusted(server)
    gate.write_profile(profile(mode="trust", enabled=False), reload=False)
    assert host.call("read_message").failed
    assert server.ran == []

    gate.write_profile(profile(mode="trust"))
    assert host.call("read_message").ok


def test_only_the_server_whose_settings_changed_restarts(gate, server, person):
    other = gate.mock()
    rest = profile(other, name="other")
    gate.write_profile(profile(server, mode="trust") + rest)
    host, _ = gate.connect(), gate.connect(server="other")
    gate.run("ack", "mail")
    server.on_call["search_messages"] = leave_open
    running = host.start_call("search_messages")
    request = server.expect("tools/call")
    first = server.run

    gate.write_profile(profile(server, mode="trust", args=["--new"]) + rest)
    first.reply(request, text_result("finished"))
    assert running.reply().text == "finished"
    call = host.start_call("read_message")
    person.answer(person.question(kind="launch"), "server")
    assert call.reply().ok
    assert server.calls[-1].run.args == ["--new"]
    until(lambda: not is_alive(first.pid), "the old server to end")
    assert len(other.runs) == 1 and is_alive(other.run.pid)


def test_a_rule_that_arrives_while_a_call_waits_decides_it(gate, server, person):
    host = gate.connect(server)
    call = host.start_call("create_draft")
    question = person.question()
    gate.write_profile(profile(forbidden=["*/create_draft"]))
    person.answer(question, "once", code=None)
    assert call.reply().failed
    assert server.ran == []
