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


def enter(gate, command, answer="server"):
    """A host in a project that the server has not been used in, and the question that it raised."""
    host = gate.launch(command)
    greeting = host.start_handshake()
    question = gate.person.question(kind="launch")
    assert len(gate.person.pending()) == 1 and gate.status()["unreviewed"] == 0
    gate.person.answer(question, answer)
    host.handshake(greeting).tools()
    return host, question


def test_a_new_project_asks_once_by_name_and_has_its_own_grants(gate, within, person):
    shop = gate.connect(within("shop-api"))
    assert person.decide(shop, "read_message", "reading", always=True).ok
    billing, question = enter(gate, within("billing-service"))
    assert question["headline"] == "test-host wants to use mail in billing-service"
    assert person.is_asked(billing, "read_message")
    assert person.decide(billing, "create_draft", "tool", always=True).ok
    assert person.is_asked(shop, "create_draft")
    assert "create_draft in billing-service, always" in [it["label"] for it in gate.json("grants")]

    gate.restart()
    shop, billing = (gate.connect(within(name)) for name in ("shop-api", "billing-service"))
    assert shop.call("read_message").ok and billing.call("create_draft").ok
    assert person.is_asked(billing, "read_message") and person.is_asked(shop, "create_draft")


def test_that_one_question_can_allow_reading_and_a_revocation_ends_it_everywhere(
    gate, within, person
):
    shop = gate.connect(within("shop"))
    person.decide(shop, "read_message", "reading", always=True)
    billing, _ = enter(gate, within("billing"), "reading")
    assert billing.call("search_messages").ok and person.is_asked(billing, "create_draft")
    assert person.is_asked(enter(gate, within("blog"))[0], "read_message")
    assert len({grant["id"] for grant in gate.json("grants")}) == 2
    gate.run("revoke", "mail")
    assert person.is_asked(shop, "read_message") and person.is_asked(billing, "read_message")


def test_a_block_holds_in_every_project(gate, within, person):
    person.decide(gate.connect(within("shop")), "create_draft", "block")
    assert "create_draft" not in enter(gate, within("billing"))[0].tools()


def test_a_line_that_changes_in_more_than_its_project_says_so(gate, within, person):
    person.decide(gate.connect(within("shop")), "read_message", "reading", always=True)
    billing, question = enter(gate, [*within("billing"), "--force"])
    assert "in a new way" in question["headline"] and person.is_asked(billing, "read_message")
