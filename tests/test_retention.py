"""What has expired leaves the disk, and what a model can cause at will pushes out nothing else."""

import glob

import pytest

from rig.files import holding
from rig.tools import MAIL, tool
from rig.waiting import until

DAY = 86400


def later(offset):
    """Variables that set a program's clock ahead."""
    libraries = glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")
    if not libraries:
        pytest.skip("needs libfaketime")
    return {
        "LD_PRELOAD": libraries[0],
        "FAKETIME": f"+{offset}",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
    }


@pytest.fixture
def used(gate, server):
    """A home with a few calls in its log, and no gate."""
    host = gate.trusted(server)
    for length in (1, 200, 2000):
        assert host.call("search_messages", {"query": "old words " * length}).ok
    assert host.call("no_such_tool", {"query": "old words"}).failed
    host.close()
    gate.quit()
    assert holding(gate.path, "old words")
    return gate


def test_rows_expire_under_an_idle_gate(used):
    used.serve(env=later(90 * DAY - 6))
    until(lambda: not holding(used.path, "old words"), "the rows to leave every file")
    used.run("audit", "verify")


def test_expired_rows_are_not_shown_with_no_gate_and_leave_the_file(used):
    assert used.json("audit", env=later(89 * DAY))
    assert used.json("audit", env=later(91 * DAY)) == []
    assert holding(used.path, "old words") == []
    used.run("audit", "verify")


@pytest.mark.parametrize("running", [True, False])
def test_lowering_the_retention_takes_effect_at_once(used, running):
    if running:
        used.serve(env=later(3 * DAY))
    used.run("audit", "retention", "--days", "2", env=later(3 * DAY))
    assert holding(used.path, "old words") == []
    used.run("audit", "verify")


def test_a_damaged_database_expires_too(used):
    database = used.path / "askfirst.db"
    database.write_bytes(b"damage" + database.read_bytes()[6:])
    used.serve()
    until(lambda: list(used.path.glob("*.damaged-*")), "it to be set aside")
    used.quit()
    assert holding(used.path, "old words")
    used.serve(env=later(91 * DAY))
    until(lambda: not holding(used.path, "old words"), "it to be deleted")


def test_a_removed_servers_record_leaves_every_file(gate):
    gate.trusted(gate.mock([tool("read_note", "Read one of the zebra notes.")])).close()
    assert holding(gate.path, "zebra")
    gate.run("remove", "mail")
    assert holding(gate.path, "zebra") == []


def ran(home):
    return [row["arguments"]["n"] for row in home.json("audit", "--decision", "allowed")]


@pytest.mark.parametrize(("length", "count"), [(50_000, 12), (2_000, 150), (1, 1500)])
def test_refused_calls_cannot_push_out_calls_that_ran(gate, server, length, count):
    gate.run("audit", "retention", "--megabytes", "1")
    host = gate.acknowledged(server, mode="unattended")
    for number in range(6):
        assert host.call("search_messages", {"n": number}).ok
        flood = [host.start_call("create_draft", {"x": "x" * length}) for _ in range(count)]
        assert all(call.reply().refused for call in flood)
    assert ran(gate) == list(range(6))
    assert 0 < len(gate.json("audit", "--decision", "refused")) < 6 * count
    assert gate.json("audit", "--kind", "acknowledgement")
    gate.run("audit", "verify")


def test_a_huge_list_of_tools_cannot_push_out_calls_that_ran(gate, server):
    gate.run("audit", "retention", "--megabytes", "1")
    host = gate.trusted(server)
    assert host.call("search_messages", {"n": 0}).ok
    server.change([*MAIL, *(tool(f"read_{n}", "Read it. " * 900) for n in range(200))])
    host.tools()
    assert host.call("search_messages", {"n": 1}).ok
    assert ran(gate) == [0, 1]
