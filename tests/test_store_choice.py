"""A home goes from a file to the keyring when it can, and no edit of a file takes it back."""

import json
import shutil

import pytest

from rig.files import contents
from test_storage import attempt, remember

SECRET = "made-up\nsecret of two lines"
FILE_HOME = '{"version":1,"store":"file"}'


def plant(home, entries):
    (home.path / "vault.json").write_text(json.dumps({"version": 1, "entries": entries}))


def secret_names(home):
    return [row["name"] for row in home.json("secret", "list")]


def store(home, **options):
    home.serve(**options)
    kind = home.json("status")["store"]
    home.quit()
    return kind


def empty(folder):
    shutil.rmtree(folder)
    folder.mkdir(mode=0o700)


EDITS = {
    "edited": lambda home: (home.path / "store.json").write_text(FILE_HOME),
    "until a keyring": lambda home: (home.path / "store.json").write_text(
        '{"version":2,"store":"file","until_keyring":true}'
    ),
    "deleted": lambda home: [file.unlink() for file in home.path.glob("*.json")],
    "all replaced": lambda home: (empty(home.path), EDITS["edited"](home)),
}


@pytest.mark.parametrize("variable", ["", "file"])
@pytest.mark.parametrize("reachable", [True, False])
@pytest.mark.parametrize("edit", EDITS)
def test_no_edit_turns_a_keyring_home_into_a_file_home(keyring, home, edit, reachable, variable):
    home.run("secret", "set", "REAL", input=SECRET)
    EDITS[edit](home)
    plant(home, {"secrets/default": '{"version":1,"names":["PLANTED"]}'})
    home.env["ASKFIRST_STORE"] = variable
    if not reachable:
        keyring.stop()
        assert store(home) == "keyring"
        assert "keyring" in home.run("secret", "set", "NEW", input=SECRET, code=1).output
        keyring.start()

    assert secret_names(home) == ["REAL"]
    assert store(home) == "keyring"
    assert "vault.json" in home.run("doctor", code=None).output


@pytest.mark.parametrize("locked", [False, True])
def test_the_keyring_itself_knows_a_home_that_has_no_other_sign_of_it(keyring, home, locked):
    home.run("secret", "set", "REAL", input=SECRET)
    empty(home.root / "user")
    EDITS["all replaced"](home)
    if locked:
        keyring.lock()

    assert store(home) == "keyring"


@pytest.fixture
def early(bus, home, server):
    """A home with a grant and a secret, which was first used before its keyring ran."""
    del home.env["ASKFIRST_STORE"]
    home.env["DBUS_SESSION_BUS_ADDRESS"] = bus.address
    remember(home, server)
    home.run("secret", "set", "TOKEN", input=SECRET)
    assert store(home) == "file"
    return home


def test_a_home_that_had_no_keyring_moves_into_one_and_leaves_no_plain_text(early, bus, server):
    bus.start()
    early.serve()

    assert early.json("status")["store"] == "keyring"
    assert early.connect(server).call("create_draft").ok
    assert secret_names(early) == ["TOKEN"]
    assert not any(b"secret of two lines" in data for data in contents(early.path).values())
    early.run("audit", "verify")


def test_a_locked_keyring_leaves_the_file_in_use_until_it_is_unlocked(early, bus):
    bus.start()
    bus.lock()
    assert secret_names(early) == ["TOKEN"]

    bus.restart()
    assert (store(early), secret_names(early)) == ("keyring", ["TOKEN"])


def test_a_move_that_stopped_before_the_file_was_deleted_is_finished(early, bus):
    before = {name: (early.path / name).read_bytes() for name in ("store.json", "vault.json")}
    bus.start()
    assert secret_names(early) == ["TOKEN"]
    for name, data in before.items():
        (early.path / name).write_bytes(data)

    assert secret_names(early) == ["TOKEN"]
    assert not (early.path / "vault.json").exists()


def test_no_command_moves_the_entries_from_under_a_running_gate(early, bus):
    early.serve()
    secret_names(early)
    bus.start()
    early.run("doctor", code=None)

    assert (bus.count(), secret_names(early)) == (0, ["TOKEN"])


def test_a_file_that_was_asked_for_stays_until_the_keyring_is_asked_for(keyring, home):
    home.run("secret", "set", "TOKEN", input=SECRET, env={"ASKFIRST_STORE": "file"})
    assert (store(home), keyring.count()) == ("file", 0)

    home.run("doctor", env={"ASKFIRST_STORE": "keyring"}, code=None)
    assert (store(home), secret_names(home)) == ("keyring", ["TOKEN"])


def test_a_moved_home_keeps_its_grants_and_secrets_and_can_move_back(keyring, home, server):
    remember(home, server)
    home.run("secret", "set", "TOKEN", input=SECRET)
    count = keyring.count()
    for source, target in [(home.path, home.root / "moved"), (home.root / "moved", home.path)]:
        source.rename(target)
        home.env["ASKFIRST_HOME"] = str(target)
        home.serve()
        host = home.connect(server)
        assert host.call("create_draft").ok
        assert (secret_names(home), keyring.count()) == (["TOKEN"], count)
        host.close()
        home.quit()


def test_a_copy_takes_nothing_from_its_original(keyring, home):
    home.run("secret", "set", "TOKEN", input=SECRET)
    copy = shutil.copytree(home.path, home.root / "copy")

    assert home.json("secret", "list", env={"ASKFIRST_HOME": str(copy)}) == []
    assert secret_names(home) == ["TOKEN"]


def test_a_newer_choice_is_refused_and_left_as_it_is(home, server):
    remember(home, server)
    (file := home.path / "store.json").write_text(newer := '{"version":3}')

    assert "newer" in home.run("secret", "list", code=1).output
    assert file.read_text() == newer


def test_a_newer_accepted_profile_is_refused_and_left_as_it_is(home, server):
    remember(home, server)
    home.write_profile('mode = "ask"\n')
    file = home.path / "vault.json"
    tray = '{"version":1,"tray_used":true,"terminal_approval":false}'
    newer = {"profile/default": "2\nsomething else"}
    plant(home, json.loads(file.read_text())["entries"] | {"tray": tray} | newer)
    home.serve()

    assert "newer" in attempt(home, server)
    assert newer.items() <= json.loads(file.read_text())["entries"].items()


def test_a_newer_note_of_a_hosts_path_is_left_as_it_is(gate, server):
    gate.connect(server)
    [note] = (gate.path / "hosts/paths").iterdir()
    note.write_text("2\nsomething else")

    gate.connect(server)
    assert note.read_text() == "2\nsomething else"
