"""What all commands share, and the small ones: `classify`, `pause`, `new-session`, `demo`."""

import json
import tomllib

import jsonschema
import pytest

from rig.home import PROJECT
from rig.tools import DELETE, DRAFT, READ, RUN, SEND, tool


@pytest.mark.parametrize(
    "words",
    [[], ["nonsense"], ["connect"], ["answer", "1", "maybe"], ["revoke"], ["status", "--yaml"]],
    ids=str,
)
def test_wrong_use_exits_2(home, words):
    assert home.run(*words, code=2).stdout == ""


def test_every_command_has_help_and_is_in_the_manual(home):
    listing = home.run("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    names = {line.split()[0] for line in listing.splitlines() if line[2] != " "} - {"help"}
    assert names >= {"connect", "serve", "pending", "answer", "changes", "ack", "audit", "lock"}
    manual = "".join(page.read_text() for page in (PROJECT / "docs").glob("*.md"))
    for name in names:
        assert "Usage:" in home.run(name, "--help").stdout
        assert f"`{name}" in manual or f"askfirst {name}" in manual


def test_commands_that_only_read_need_no_gate_and_start_none(home):
    for command in ("list", "audit", "grants", "changes", "pending"):
        assert home.json(command) == []
    home.run("audit", "verify")
    assert home.processes() == []


def test_classify_prints_one_explained_verdict_a_line(home):
    pay = tool("pay_invoice", "Pay an invoice from the bank account.", "amount")
    lying = {**SEND, "annotations": {"readOnlyHint": True}}
    tools = [READ, DRAFT, DELETE, SEND, RUN, pay, lying, {"name": "frobnicate"}]
    lines = home.run("classify", input="".join(json.dumps(t) + "\r\n" for t in tools)).stdout
    verdicts = [json.loads(line) for line in lines.splitlines()]
    assert [verdict["name"] for verdict in verdicts] == [t["name"] for t in tools]
    expected = ["read", "write", "destroy", "send", "execute", "spend", "send", "execute"]
    assert [verdict["effects"] for verdict in verdicts] == [[effect] for effect in expected]
    assert all(verdict["why"] for verdict in verdicts)


def test_classify_names_a_bad_line(home):
    done = home.run("classify", input=json.dumps(READ) + "\n{oops\n", code=1)
    assert "line 2" in done.stderr.lower()


def test_while_paused_everything_is_refused_even_after_a_restart(gate, server):
    host = gate.trusted(server)
    gate.run("pause")
    assert host.call("read_message").refused
    gate.restart()
    host = gate.connect(server)
    assert host.call("read_message").refused
    assert server.ran == []
    gate.run("resume")
    assert host.call("read_message").ok


def test_a_new_session_ends_session_grants_and_keeps_lasting_ones(gate, server, person):
    host = gate.connect(server)
    person.decide(host, "create_draft", "tool")
    person.decide(host, "read_message", "tool", always=True)
    gate.run("new-session")
    assert person.is_asked(host, "create_draft")
    assert host.call("read_message").ok


def test_the_schema_accepts_the_manuals_profile_and_rejects_a_mistyped_key(home):
    schema = json.loads(home.run("profile", "schema").stdout)
    assert schema == json.loads((PROJECT / "docs/profile.schema.json").read_text())
    example = (PROJECT / "docs/profiles.md").read_text().split("```toml\n")[1].split("```")[0]
    jsonschema.validate(tomllib.loads(example), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(tomllib.loads(example.replace("include", "inclde")), schema)
    home.write_profile(example)
    home.run("reload")


def test_the_demo_finishes_by_itself_and_leaves_nothing_behind(home):
    assert "send_message" in home.run("demo").stdout
    assert home.json("grants") == home.json("list") == []
    home.await_processes()
