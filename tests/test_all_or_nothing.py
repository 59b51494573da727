"""A command that is refused changes nothing, and none loses a key's only copy."""

import pytest

from rig.configs import Config, stdio
from rig.profiles import profile

KEY = "hunter2-0123456789"


def state(home, name="default"):
    file = home.profile_file(name)
    lists = [home.json(*words, profile=name) for words in (["secret", "list"], ["list"])]
    return file.read_text() if file.exists() else None, lists


def test_a_remove_that_only_the_person_may_make_changes_nothing(home, server):
    home.write_profile(profile(server))
    home.run("test", "mail")
    before = home.profile_file().read_text()
    (home.path / "state.json").write_text('{"version": 1, "tray_used": true}')
    assert "Nothing was changed" in home.run("remove", "mail", code=1).stderr
    assert home.profile_file().read_text() == before


@pytest.mark.parametrize("command", ["add", "import", "protect"])
def test_no_secret_stays_when_the_profile_cannot_take_the_edit(home, server, command):
    home.write_profile("#" * (2**20 - 1) + "\n")
    config = Config(home, mail=stdio(server, env={"API_KEY": KEY}))
    words = {
        "add": ["mail", "--yes", "--env", f"API_KEY={KEY}", "--", *server.command],
        "import": [config.path],
        "protect": ["--move-keys", "--yes"],
    }
    before = state(home)
    assert "1 MiB" in home.run(command, *words[command], code=1).stderr
    assert (state(home), config.text) == (before, config.original)


@pytest.mark.parametrize(
    "words, store",
    [(["remove", "mail"], "records"), (["profile", "delete", "default", "--yes"], "secrets")],
)
def test_a_removal_that_fails_half_way_is_taken_back(gate, server, person, words, store):
    gate.write_profile(profile(server))
    gate.run("secret", "set", "MINE", input="mine")
    host = gate.connect()
    person.decide(host, "read_message", "tool", always=True)
    host.close()
    before = gate.profile_file().read_text(), gate.json("grants"), gate.json("secret", "list")
    lock = gate.path / f"{store}.lock"
    lock.unlink()
    lock.mkdir()
    assert "cannot be locked" in gate.run(*words, code=1).stderr
    lock.rmdir()
    gate.restart()
    after = gate.profile_file().read_text(), gate.json("grants"), gate.json("secret", "list")
    assert after == before


def test_no_key_is_moved_out_of_a_file_that_cannot_be_written(home, server):
    config = Config(home, mail=stdio(server, env={"API_KEY": KEY}))
    config.path.chmod(0o400)
    before = state(home)
    assert "read-only" in home.run("protect", "--move-keys", "--yes", code=1).stderr
    assert state(home) == before


@pytest.fixture
def moved(home, server):
    """An entry whose key is in the profile `work`."""
    home.run("profile", "create", "work")
    config = Config(home, mail=stdio(server, env={"API_KEY": KEY}))
    home.run("protect", "--move-keys", "--yes", profile="work")
    config.secret = home.json("secret", "list", profile="work")[0]["name"]
    return config


@pytest.mark.parametrize("is_broken", [False, True])
@pytest.mark.parametrize("command", ["remove", "profile", "secret", "add"])
def test_what_would_lose_a_moved_key_stops_and_names_it(home, server, moved, command, is_broken):
    words = {
        "remove": ["mail"],
        "profile": ["delete", "work", "--yes"],
        "secret": ["delete", moved.secret],
        "add": ["mail", "--yes", "--", *server.command],
    }
    before, protected = state(home, "work"), moved.text
    if is_broken:
        moved.path.write_text(protected[:-3])
    said = home.run(command, *words[command], profile="work", code=1).output
    assert "API_KEY" in said and "unprotect" in said and KEY not in said
    assert state(home, "work") == before

    moved.path.write_text(protected)
    moved.connect()
    assert server.run.env["API_KEY"] == KEY
    home.run("unprotect", "--yes")
    assert moved.text == moved.original
    home.run("profile", "delete", "work", "--yes")


def test_the_key_of_a_file_that_is_gone_is_given_up_only_by_name(home, moved):
    moved.path.unlink()
    assert moved.secret in home.run("profile", "delete", "work", "--yes", code=1).stderr
    home.run("secret", "delete", moved.secret, profile="work")
    home.run("profile", "delete", "work", "--yes")


def test_a_server_whose_entry_was_deleted_can_be_removed(home, moved):
    moved.write({})
    home.run("remove", "mail", profile="work")
