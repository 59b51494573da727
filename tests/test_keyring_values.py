"""What Askfirst stores harms no keyring, not even one with no password, which escapes nothing."""

import contextlib
import json
import shutil

import pytest

from homes import stored
from homes.stored import HOMES, LONG_TOKEN, Place, digest, secret_tool
from rig.keyring import Keyring

OTHER = ("program", "another")
PEM = "\n".join(["-----BEGIN MADE-UP-----", *["bWFkZSB1cA" * 6] * 3, "-----END MADE-UP-----"])
VALUES = {
    "LINES": PEM,
    "MANY_LINES": "\n".join([PEM] * 30),
    "BACKSLASHES": r"C:\new\table\s\\ \q" + "\\",
    "RETURN": "one\rtwo\r\nthree",
    "SPACES": "  padded\tvalue",
    "SPACE_AT_A_CUT": "x" * 2560 + "  second piece",
    "CONTROLS": "bell\a feed\f escape\x1b end",
    "OTHER_SCRIPTS": "Grüße\u2028❤️" * 400,
    "LOOKS_ESCAPED": "100%0A%25 sure",
    "A_GROUP": "one\n[keyring]\ndisplay-name=taken",
}


@pytest.fixture
def bus():
    """In place of the usual one, so that `keyring` has no password."""
    if not shutil.which("gnome-keyring-daemon"):
        pytest.skip("needs GNOME Keyring")
    with contextlib.closing(Keyring(password="")) as keyring:
        yield keyring


@pytest.fixture(autouse=True)
def another_programs_password(keyring):
    secret_tool(keyring, "store", "--label=another", *OTHER, input="not ours")


def log_in_again(keyring):
    """Restarts the keyring, and checks that it reads its file as it wrote it."""
    text = keyring.file.read_bytes().decode()
    assert text.startswith("[keyring]"), "this keyring has a password"
    secrets = [line for line in text.split("\n") if line.startswith("secret=")]
    assert [line[:80] for line in secrets if "\\" in line or not line.isprintable()] == []
    count = keyring.count()
    keyring.restart()
    assert secret_tool(keyring, "lookup", *OTHER).stdout == "not ours"
    assert keyring.count() == count


def given(home, server, names):
    """The secrets as a server gets them."""
    env = ", ".join(f'{name} = "${{{name}}}"' for name in names)
    command = f"command = {json.dumps(server.command[0])}\nargs = {json.dumps(server.command[1:])}"
    home.write_profile(f"[mcp_servers.mail]\n{command}\nenv = {{ {env} }}\n")
    home.serve()
    home.connect()
    return {name: server.run.env[name] for name in names}


def entry(home, key, piece=""):
    name = f"{key} {digest(key)[:16]}{piece}"
    return ["service", f"askfirst-{digest(str(home.path))[:16]}", "username", name]


def store_as_version_1(keyring, home, key, value):
    def store(text, piece=""):
        secret_tool(keyring, "store", "--label=old", *entry(home, key, piece), input=text)

    if len(value.encode()) <= 2560 and not value.startswith("askfirst-pieces "):
        return store(value)
    size = 2560 if value.isascii() else 600
    pieces = [value[start : start + size] for start in range(0, len(value), size)]
    for number, piece in enumerate(pieces):
        store(piece, f" 0.{number}")
    store(f"askfirst-pieces 1 0 {len(pieces)} {digest(value)}")


def version_1_home(keyring, home, values):
    home.path.mkdir(mode=0o700)
    (home.path / "store.json").write_text('{"version":1,"store":"keyring"}')
    for name, value in values.items():
        store_as_version_1(keyring, home, f"secret/default/{name}", value)
    names = json.dumps({"version": 1, "names": list(values)})
    store_as_version_1(keyring, home, "secrets/default", names)


def test_any_secret_survives_the_next_login_and_so_do_other_programs_passwords(
    keyring, home, server
):
    for name, value in VALUES.items():
        home.run("secret", "set", name, input=value)
    log_in_again(keyring)

    assert given(home, server, VALUES) == VALUES


def test_odd_names_of_a_home_and_a_server_survive_the_next_login(keyring, home, server):
    home.env["ASKFIRST_HOME"] = str(home.root / "two\nlines \\q")
    name = "[mail] = #ü"
    home.serve()
    assert home.person.decide(
        home.connect(server, server=name), "create_draft", "tool", always=True
    ).ok
    home.restart()
    home.quit()
    log_in_again(keyring)

    home.serve()
    assert home.connect(server, server=name).call("create_draft").ok


@pytest.mark.parametrize("first", [["secret", "list"], ["audit", "verify"], ["doctor"]], ids=str)
def test_the_first_opening_makes_every_old_value_safe(keyring, home, server, first):
    values = VALUES | {"LOOKS_LIKE_A_HEADER": "askfirst-pieces 2 =one%0Atwo"}
    version_1_home(keyring, home, values)
    store_as_version_1(keyring, home, "profile/deleted", "1\nallow = [\n  'one',\n]\n")
    secret_tool(keyring, "store", "--label=old", *entry(home, "secret/x/STRAY", " 1.0"), input=PEM)

    home.run(*first, code=None)
    log_in_again(keyring)

    assert given(home, server, values) == values


def test_a_value_that_an_earlier_login_spoiled_costs_no_other(keyring, home, server):
    spoiled = {"SHORT": "one\\qtwo\\", "LONG": "one\\qtwo" * 400}
    version_1_home(keyring, home, spoiled | {"SOUND": "a sound value"})
    keyring.restart()

    for name in spoiled:
        home.run("secret", "set", name, input=PEM)
    log_in_again(keyring)

    assert given(home, server, ["SOUND", *spoiled]) == {
        "SOUND": "a sound value",
        "SHORT": PEM,
        "LONG": PEM,
    }


def test_the_stored_home_of_version_1_is_whole_after_the_next_login(keyring, home):
    # While its file can be read, the keyring reads it again at any moment, and cuts the home's
    # accepted profile to one line before Askfirst has run. This value makes the file unreadable.
    store_as_version_1(keyring, home, "secret/other/KEY", PEM)
    stored.restore(HOMES / "1/keyring", home, Place(str(home.root)), keyring)
    mail = home.mock(json.loads((home.work / "tools.json").read_text())["mail"])
    stored.install(home, mail=mail)
    home.run("secret", "list")
    log_in_again(keyring)

    home.serve()
    assert home.connect().call("create_draft").ok
    assert mail.run.env["MAIL_TOKEN"] == LONG_TOKEN
    home.run("audit", "verify")


def test_an_accepted_profile_with_a_list_over_several_lines_stays_accepted(keyring, home, server):
    rules = 'mode = "trust"\n[mcp_servers.mail.tools]\nallow = [\n  "create_draft",\n]\n'
    home.write_profile(rules)
    home.serve()
    home.acknowledged(server).close()
    home.quit()
    store_as_version_1(keyring, home, "profile/default", "1\n" + rules)
    tray = {"version": 1, "tray_used": True, "terminal_approval": False}
    store_as_version_1(keyring, home, "tray", json.dumps(tray))
    home.write_profile(rules + "# An edit that widens nothing is accepted by itself.\n")
    home.serve()
    home.run("reload")
    home.quit()
    log_in_again(keyring)

    home.serve()
    assert home.connect(server).call("create_draft").ok
