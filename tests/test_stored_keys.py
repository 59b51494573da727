"""Keys that format 1 kept in plain leave on upgrade, and nobody is asked again for it.

In `homes/1-with-keys`, a wrapped server has been started in two ways, with keys in its launch line,
a definition and its instructions. Its tools are granted, and one call carried a web token.
"""

import json
import re

import pytest

from homes import stored
from homes.stored import HOMES, Place
from rig.files import contents
from rig.keys import TRACE

# Only the host knows this one, so it is no secret until the server next starts.
VARIABLE = b"made-up-variable-key-3"


def keys_in(data):
    return set(re.findall(rb"made-up-[a-z-]*\d|" + TRACE.encode(), data))


def keys_in_database(home):
    files = contents(home.path).items()
    return keys_in(b"".join(data for path, data in files if path.name.startswith("askfirst.db")))


@pytest.fixture
def connect(home):
    stored.restore(HOMES / "1-with-keys", home, Place(str(home.root)))
    about = json.loads((home.work / "server.json").read_text())
    stored.install(home, mail=home.mock(about["tools"], instructions=about["instructions"]))
    assert len(keys_in_database(home)) == 7
    return lambda: home.connect(about["words"], env=about["env"])


@pytest.mark.usefixtures("connect")
@pytest.mark.parametrize("command", ["lock", "review", "audit"])
def test_the_first_command_shows_no_stored_key(home, command):
    output = home.run(command).output
    assert "masked" in output and keys_in(output.encode()) <= {VARIABLE}


def test_the_keys_leave_the_database_and_all_stays_approved(home, connect):
    home.serve()
    home.quit()
    assert keys_in_database(home) <= {VARIABLE}
    home.serve()
    host = connect()
    assert host.call("search_messages").ok and "Signed in" in host.greeting["instructions"]
    assert home.changes() == {}
    host.close()
    home.quit()
    assert keys_in_database(home) == set()
    home.run("audit", "verify")


def test_a_lock_file_with_keys_still_acknowledges_and_stores_none(home, connect):
    home.run("profile", "create", "other")
    home.run("secret", "set", "TOKEN", input="made-up-stored-key-2", profile="other")
    home.run("lock", "--import", profile="other")
    assert keys_in(home.run("lock", profile="other").stdout.encode()) <= {VARIABLE}
    home.serve()
    connect()
    home.run("lock", "--check", profile="other")
