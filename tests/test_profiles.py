"""Profiles share nothing."""

import pytest

from rig.profiles import profile
from rig.tools import MAIL, SEND


def test_profiles_are_made_listed_shown_and_deleted_with_no_gate(home):
    home.run("profile", "create", "work")
    assert home.profile_file("work").exists()
    assert {row["name"] for row in home.json("profile", "list")} == {"default", "work"}
    home.write_profile(profile(mode="trust"), name="work")
    assert "trust" in home.run("profile", "show", "work").stdout
    home.run("profile", "create", "work", code=1)
    assert "trust" in home.profile_file("work").read_text()

    home.run("profile", "delete", "work", "--yes")
    assert not home.profile_file("work").exists()
    assert home.processes() == []


def test_grants_blocks_and_acknowledgements_stay_in_their_profile(gate, server, person):
    gate.write_profile(profile(mode="trust"), name="work")
    host = gate.connect(server)
    person.decide(host, "search_messages", "server", always=True)
    server.change([*MAIL, SEND])
    host.tools()
    person.decide(host, "send_message", "block")

    work = gate.connect(server, profile="work")
    assert work.listed["send_message"] == SEND
    assert gate.changes(profile="work") == {}
    assert gate.json("grants", profile="work") == []
    assert person.is_asked(work, "search_messages", profile="work")

    person.decide(work, "search_messages", "tool", profile="work")
    gate.run("revoke", "mail", profile="work")
    assert host.call("search_messages").ok


def test_a_deleted_profile_takes_its_grants_and_secrets_with_it(gate, server, person):
    gate.run("profile", "create", "work")
    gate.run("secret", "set", "TOKEN", input="a-secret-value", profile="work")
    host = gate.connect(server, profile="work")
    person.decide(host, "search_messages", "tool", always=True, profile="work")
    gate.run("profile", "delete", "work", "--yes")
    assert host.call("search_messages").failed

    gate.run("profile", "create", "work")
    assert gate.json("secret", "list", profile="work") == []
    assert person.is_asked(gate.connect(server, profile="work"), "search_messages", profile="work")


def test_asking_for_a_server_that_another_profile_has_says_which(gate, server):
    gate.write_profile(profile(server), name="accounts")
    assert "accounts" in gate.launch().start_handshake().reply()["error"]["message"]
    assert "accounts" in gate.run("tools", "mail", code=1).output
    assert server.runs == []


def test_a_profile_that_does_not_exist_is_not_taken_for_an_empty_one(gate, server):
    host = gate.launch(server, profile="wrok")
    assert "wrok" in host.start_handshake().reply()["error"]["message"]
    assert server.runs == []


@pytest.mark.parametrize("name", ["../outside", "../../outside", "..", "a\\..\\b", ""])
def test_a_name_cannot_escape_the_home(home, name):
    for words in (
        ["profile", "create", name],
        ["-p", name, "list"],
        ["connect", name, "--", "true"],
    ):
        assert home.run(*words, code=None).returncode in (1, 2)
    assert list(home.root.rglob("*outside*")) == []
