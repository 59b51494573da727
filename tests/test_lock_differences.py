"""`lock --check` finds what only the file has, and what only the home has."""

import json

import pytest

from rig.tools import MAIL, SEND


@pytest.fixture
def locked(gate, server):
    gate.acknowledged(server).close()
    gate.run("lock", "askfirst.lock")
    gate.run("lock", "--check")
    return gate


def differences(home):
    return [(it["server"], it["tool"], it["change"]) for it in home.json("lock", "--check", code=1)]


def test_a_server_that_only_one_side_has_is_a_difference(locked):
    locked.connect(locked.mock(), server="other").close()
    locked.run("lock", "--check")
    locked.run("ack", "other")
    assert differences(locked) == [("other", "(server)", "added")]
    assert "create_draft" in locked.run("lock", "--check", code=1).stdout

    locked.run("lock", "askfirst.lock")
    locked.run("remove", "other")
    assert differences(locked) == [("other", "(server)", "removed")]
    locked.run("lock", "askfirst.lock")
    locked.run("lock", "--check")


def test_a_launch_line_that_only_one_side_has_is_a_difference(locked, server, person):
    file = locked.work / "askfirst.lock"
    first = file.read_text()
    for flag in ("--second", "--third"):
        host = locked.launch([*server.command, flag])
        greeting = host.start_handshake()
        person.answer(person.question(kind="launch"), "server")
        host.handshake(greeting).close()
    lock = json.loads(locked.run("lock").stdout)
    del lock["servers"]["mail"]["launches"][1]
    file.write_text(json.dumps(lock))
    assert differences(locked) == [("mail", "(launch line)", "added")]

    locked.run("lock", file)
    locked.run("remove", "mail")
    locked.run("lock", "--import", "-", input=first)
    assert differences(locked) == [("mail", "(launch line)", "removed")] * 2


def test_an_acknowledged_tool_is_a_difference_while_it_is_not_listed(locked, server):
    host = locked.connect(server)
    for tools in ([*MAIL, SEND], MAIL):
        server.change(tools)
        host.tools()
        locked.run("ack", "mail")
    assert differences(locked) == [("mail", "send_message", "added")]
