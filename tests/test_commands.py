"""What all commands share, and the small ones: `classify`, `pause`, `new-session`, `demo`."""

import json
import re
import subprocess
import tomllib

import jsonschema
import pytest

from rig.home import PROJECT
from rig.tools import DELETE, DRAFT, READ, RUN, SEND, tool


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "Usage: askfirst"),
        ("nonsense", "unrecognized subcommand 'nonsense'"),
        ("connect", "not provided:\n  <NAME>"),
        ("answer 1 maybe", "invalid value 'maybe'"),
        ("revoke", "not provided:\n  <SERVER|--all|--all-profiles>"),
        ("status --yaml", "unexpected argument '--yaml'"),
    ],
)
def test_wrong_use_exits_2_and_says_what_is_wrong(home, words, cause):
    done = home.run(*words.split(), code=2)
    assert done.stdout == "" and cause in done.stderr


def commands(home, *parent):
    """Each command that has help, as its words."""
    text = home.run(*parent, "--help").stdout
    assert re.search(r"^Usage: " + " ".join(["askfirst", *parent]) + r"( |$)", text, re.M)
    listing = text.partition("Commands:\n")[2].split("\n\n")[0]
    names = set(re.findall(r"^  (\S+)", listing, re.M)) - {"help"}
    is_only_a_group = names and re.search(r"^Usage: .*<COMMAND>", text, re.M)
    own = [] if is_only_a_group else [parent]
    return own + [words for name in names for words in commands(home, *parent, name)]


def test_the_manual_has_a_row_for_each_command_and_for_no_other(home):
    manual = (PROJECT / "docs/commands.md").read_text()
    tables = re.findall(r"^\| Command \| Does \|\n((?:\|.*\n)+)", manual, re.M)
    cells = " ".join(row.split(" | ")[0] for table in tables for row in table.splitlines())
    rows = re.findall(r"`([a-z][a-z-]*(?: [a-z][a-z-]*)*)(?: [^`]*)?`", cells)
    found = {" ".join(words) for words in commands(home)}
    assert found >= {"connect", "serve", "audit", "audit verify", "secret set"}
    assert set(rows) == found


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


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("indent", [None, 2])
def test_classify_reads_text_as_windows_saves_it(home, encoding, indent):
    text = json.dumps([{**READ, "name": "read_café"}], indent=indent, ensure_ascii=False)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    said, _ = home.spawn(home.command("classify"), **pipes).communicate(text.encode(encoding))
    assert json.loads(said)["name"] == "read_café"


def test_classify_answers_each_line_at_once_and_guesses_at_none(home):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    classify = home.spawn(home.command("classify"), bufsize=0, **pipes)
    classify.stdin.write(b'{"name": "caf\xe9"}\n{"name": "read_file"}\n')
    assert json.loads(classify.stdout.readline())["name"] == "read_file"
    assert b"line 1: not UTF-8" in classify.communicate()[1] and classify.returncode == 1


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
