"""`today` says what was done, and `tools` and the trust card what would be."""

import datetime
import os
import sqlite3

import pytest

from rig.profiles import profile
from rig.tools import FULL_MAIL, tool

OFFICE, SALES = "office@acme.example", "sales@acme.example"
FILES = [
    tool("write_file", "Overwrite a file.", "path", "content"),
    tool("create_directory", "Create a new directory.", "path"),
]


@pytest.fixture(autouse=True)
def noon(home):
    """A time zone in which it is about noon, so that no test meets midnight."""
    hours = datetime.datetime.now(datetime.UTC).hour - 12
    home.env["TZ"] = f"NOON{hours:+}"


def sentences(home, *words):
    servers = home.json("today", *words)["servers"]
    return {it["server"]: [line["text"] for line in it["lines"]] for it in servers}


def test_the_day_is_told_in_sentences_by_host_and_server(gate, full_server, person):
    mail = gate.connect(full_server, name="claude-ai")
    person.decide(mail, "send_message", "within", {"to": [OFFICE, SALES]})
    assert all(mail.call("send_message", {"to": OFFICE}).ok for _ in range(2))
    person.decide(mail, "send_message", "deny", {"to": "info@other.example"})
    person.decide(mail, "read_message", "once")
    files, folder = gate.connect(gate.mock(FILES), server="files"), gate.root / "user/Downloads"
    person.decide(files, "write_file", "within", {"path": f"{folder}/a.txt"})
    assert files.call("create_directory", {"path": f"{folder}/May/1"}).ok

    told = ["Sent 3 mails, to 2 addresses.", "Looked something up once.", "You stopped 1."]
    changed = f"Made 2 changes to files in ~{os.sep}Downloads."
    assert sentences(gate) == {"mail": told, "files": [changed]}
    assert f"Claude Desktop\n  mail: {' '.join(told)}\n" in gate.run("today").stdout


def test_a_call_that_failed_is_not_said_to_be_done(gate, full_server):
    host = gate.trusted(full_server)
    assert host.call("send_message", {"to": OFFICE}).ok
    assert sentences(gate) == {"mail": [f"Sent 1 mail, to {OFFICE}."]}
    for name in ("send_message", "create_label"):
        full_server.on_call[name] = lambda run, call: run.fail(call, -32000, "down")
        assert host.call(name, {"to": SALES}).failed
    assert sentences(gate)["mail"] == [
        f"Sent 1 mail, to {OFFICE}. 1 more failed.",
        "Tried create_label once, which failed.",
    ]


def test_another_day_is_told_by_its_date_even_with_no_gate(gate, server):
    host = gate.trusted(server)
    assert host.call("search_messages").ok
    host.close()
    gate.quit()
    log = sqlite3.connect(gate.path / "askfirst.db", isolation_level=None)
    log.execute("UPDATE audit SET time = time - 86400000")
    log.close()

    assert "Nothing was done" in gate.run("today").stdout
    date = gate.json("today", "yesterday")["date"]
    assert sentences(gate, date) == {"mail": ["Looked something up once."]}
    assert "a date such as" in gate.run("today", "soon", code=2).stderr


def test_a_view_of_a_tool_counts_the_grants_of_live_sessions(gate, full_server, person):
    def verdicts():
        keys = ("verdict", "runs_for", "runs_until")
        return {
            it["name"]: [it[key] for key in keys] for it in gate.json("tools", "mail", "--offline")
        }

    gate.write_profile(profile(full_server))
    host = gate.connect(name="claude-ai")
    person.decide(host, "read_message", "tool")
    person.decide(host, "send_message", "within", {"to": OFFICE}, always=True)
    assert verdicts()["read_message"] == ["runs", None, "Claude Desktop"]
    assert verdicts()["send_message"] == ["asks", OFFICE, None]
    assert f"runs for {OFFICE}, else asks" in gate.run("tools", "mail", "--offline").stdout
    assert "read_message (runs without asking)" in gate.run("review", "mail").stdout
    gate.run("new-session")
    assert verdicts()["read_message"] == ["asks", None, None]


def test_grants_names_the_rules_that_let_tools_run(gate):
    gate.acknowledged(gate.mock(FULL_MAIL), mode="unattended", allow=["create_*"])
    listed = gate.run("grants").stdout
    assert "allow rule of mail lets create_draft and create_label run" in listed
    assert "mode unattended of default lets mail: read_message and" in listed
