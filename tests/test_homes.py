"""Each stored home opens whole. One that fails here is what a user would lose by upgrading."""

import json
import shutil

import pytest

from homes import stored
from homes.stored import HOMES, HOST_FILE, LINES, LONG_TOKEN, MAIL_TOKEN, NOTES_KEY, Place
from rig.evidence import card
from rig.home import Home
from rig.keyring import Keyring
from rig.person import Person
from rig.server import Server
from rig.web import Web

Servers = dict[str, Server]
VERSIONS = sorted(folder.name for folder in HOMES.iterdir() if folder.name.isdigit())

assert "1" in VERSIONS

pytestmark = pytest.mark.parametrize("version", VERSIONS)


def mocks(home: Home) -> Servers:
    """The servers as they were when the home was stored."""
    tools = json.loads((home.work / "tools.json").read_text())
    servers = {name: home.mock(listed) for name, listed in tools.items()}
    stored.install(home, **servers)
    return servers


@pytest.fixture
def servers(version: str, home: Home, web: Web) -> Servers:
    """The home is now a copy of the stored one that has no keyring, and its gate runs."""
    stored.restore(HOMES / version / "file", home, Place(str(home.root), web.url, web.origin))
    servers = mocks(home)
    home.serve()
    return servers


@pytest.fixture
def mail(version: str, keyring: Keyring, home: Home) -> Server:
    """The home is now a copy of the stored one that the tray app has used, and its gate runs."""
    stored.restore(HOMES / version / "keyring", home, Place(str(home.root)), keyring)
    mail = mocks(home)["mail"]
    home.serve()
    return mail


def test_grants_hold_and_reach_no_further(servers: Servers, home: Home, person: Person) -> None:
    host = home.connect()

    assert not person.is_asked(host, "search_messages")
    assert not person.is_asked(host, "create_draft")
    assert person.is_asked(host, "forward")
    assert servers["mail"].ran == ["search_messages", "create_draft"]


def test_a_block_blocks_and_a_revoked_tool_asks_even_in_trust_mode(
    servers: Servers, home: Home, person: Person
) -> None:
    home.write_profile('mode = "trust"\n' + home.profile_file().read_text())
    host = home.connect()

    assert "delete_message" not in host.listed
    assert host.call("delete_message").code == -32602
    assert person.is_asked(host, "send_message")
    assert not person.is_asked(host, "forward")
    assert servers["mail"].ran == ["forward"]


@pytest.mark.usefixtures("servers")
def test_an_unreviewed_change_still_waits(home: Home, person: Person) -> None:
    assert home.changes() == {"create_label": "changed"}
    host = home.connect()

    assert host.listed["create_label"]["description"] == "Create a new label."
    assert person.is_asked(host, "create_label")


def test_another_launch_line_asks(servers: Servers, home: Home, person: Person) -> None:
    home.write_profile(home.profile_file().read_text().replace("mail-server", "notes-server"))
    home.launch().start_handshake()

    person.answer(person.question(kind="launch"), "deny")
    assert servers["notes"].runs == []


def test_a_secret_is_listed_and_reaches_its_server(servers: Servers, home: Home) -> None:
    home.connect()

    assert {"name": "MAIL_TOKEN"} in home.json("secret", "list")
    assert servers["mail"].run.env["MAIL_TOKEN"] == MAIL_TOKEN


@pytest.mark.usefixtures("servers")
def test_the_audit_log_has_every_row_and_its_chain_goes_on(home: Home) -> None:
    before = json.loads((home.work / "audit.json").read_text())
    home.run("audit", "verify")
    assert home.connect().call("create_draft").ok
    home.quit()

    home.run("audit", "verify")
    now = home.json("audit")
    assert len(now) > len(before) > 10
    assert [{key: new[key] for key in old} for old, new in zip(before, now, strict=False)] == before


@pytest.mark.usefixtures("servers")
def test_the_anchor_still_shows_a_lost_log(home: Home) -> None:
    home.quit()
    for file in home.path.glob("askfirst.db*"):
        file.unlink()

    assert "row 1 is missing" in home.run("audit", "verify", code=1).output


@pytest.mark.usefixtures("servers")
def test_the_trust_card_keeps_its_notes_and_its_check_is_fresh(home: Home) -> None:
    shown = card(home)

    assert (shown["owner"], shown["notes"]) == ("Support", "For the shared mailbox.")
    assert shown["example"]["tool"] == "read_message"
    assert (shown["check"]["result"], shown["stale"]) == ("pass", False)


@pytest.mark.usefixtures("servers")
def test_the_lock_file_acknowledges_the_same_tools_in_a_new_home(home: Home) -> None:
    text = home.profile_file().read_text()
    home.quit()
    shutil.rmtree(home.path)
    home.write_profile('mode = "unattended"\n' + text)
    home.run("secret", "set", "MAIL_TOKEN", input=MAIL_TOKEN)

    home.run("lock", "--import")
    home.serve()
    assert home.connect().call("search_messages").ok
    assert home.changes() == {"create_label": "changed"}


def test_a_protected_entry_gets_its_moved_key_and_unprotect_restores_the_file(
    servers: Servers, home: Home
) -> None:
    file = home.root / HOST_FILE
    entry = json.loads(file.read_text())["mcpServers"]["notes"]
    host = home.host([entry["command"], *entry["args"]], entry["env"]).handshake()
    assert host.call("create_draft").ok
    assert servers["notes"].run.env["NOTES_API_KEY"] == NOTES_KEY

    home.run("unprotect", "--yes")
    assert file.read_bytes() == (home.work / "unprotected.json").read_bytes()


@pytest.mark.usefixtures("servers")
def test_a_sign_in_holds(version: str, home: Home, web: Web, person: Person) -> None:
    host = home.launch(server="remote", profile="work")
    greeting = host.start_handshake()
    # The record names the port that the server had when the home was made.
    person.answer(person.question(kind="launch", profile="work"), "once")
    host.handshake(greeting)

    shown = home.status("remote", profile="work")["sign_in"]
    assert (shown["state"], shown["scopes"]) == ("signed_in", ["mail:read"])
    token = web.exchanges.items[-1].headers["Authorization"].removeprefix("Bearer ")
    assert f'\\"{token}\\"' in (HOMES / version / "file/home/vault.json").read_text()


def test_the_keyring_vouches_for_a_grant_and_holds_a_secret_in_pieces(
    mail: Server, home: Home
) -> None:
    assert home.json("status")["store"] == "keyring"
    assert home.connect().call("create_draft").ok
    assert mail.run.env["MAIL_TOKEN"] == LONG_TOKEN
    home.run("audit", "verify")


def test_a_secret_of_several_lines_comes_back_whole(version: str, mail: Server, home: Home) -> None:
    home.connect()

    assert mail.run.env.get("LINES") == (None if version == "1" else LINES)


def test_a_block_outlives_the_database(servers: Servers, home: Home) -> None:
    home.connect().close()
    home.quit()
    for file in home.path.glob("askfirst.db*"):
        file.unlink()
    home.serve()

    assert home.connect().call("delete_message").code == -32602
    assert servers["mail"].ran == []


def test_only_the_person_widens_access_in_a_home_that_the_tray_app_has_used(
    mail: Server, home: Home, person: Person
) -> None:
    home.quit()
    (home.path / "state.json").unlink()
    home.write_profile(home.profile_file().read_text() + 'tools = { allow = ["*"] }\n')
    home.serve()
    call = home.connect().start_call("read_message")

    question = person.question("read_message")
    person.answer(question, "once", code=1)
    person.answer(question, "deny")
    assert call.reply().refused and mail.ran == []
