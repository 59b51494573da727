"""One server, started for several projects."""

import pytest


@pytest.fixture
def within(gate, server):
    """The server's command for the project of this name."""

    def command(name):
        (folder := gate.root / name).mkdir(exist_ok=True)
        return [*server.command, "--repository", str(folder)]

    return command


def test_copies_of_one_server_are_not_warned_of_and_a_stranger_gets_one_line(gate, within):
    names = ["git-shop", "git-billing"]
    for name in names:
        gate.connect(within(name), server=name)
    assert [gate.status(name)["warnings"] for name in names] == [[], []]

    gate.connect(gate.mock(), server="other")
    [warning] = gate.status("other")["warnings"]
    assert warning.startswith("git-billing and git-shop also offer tools with the same names")


def test_a_host_with_several_windows_is_named_once(gate, server):
    for _ in range(3):
        gate.connect(server, name="cursor-vscode")
    assert gate.status()["hosts"] == ["Cursor"]


def test_a_new_project_waits_as_one_thing(gate, within, person):
    gate.connect(within("shop-api"))
    gate.launch(within("billing-service")).start_handshake()
    person.question(kind="launch")
    assert len(person.pending()) == 1 and gate.status()["unreviewed"] == 0
