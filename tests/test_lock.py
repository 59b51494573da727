"""A lock file carries acknowledgements to a machine that nobody watches."""

from subprocess import PIPE

import pytest

from rig.profiles import profile
from rig.tools import DRAFT, MAIL, READ, SEARCH, SEND
from rig.waiting import DEADLINE


@pytest.fixture
def locked(gate, server):
    """The server is defined and acknowledged, and askfirst.lock holds it."""
    gate.write_profile(profile(server, mode="unattended"))
    gate.connect().close()
    gate.run("ack", "mail")
    gate.run("lock", "askfirst.lock")
    return gate


def move_to_a_new_home(home):
    text = home.profile_file().read_text()
    home.quit()
    home.path = home.root / "ci"
    home.env["ASKFIRST_HOME"] = str(home.path)
    home.write_profile(text)


def test_the_file_is_stable_and_a_change_is_a_small_diff(locked, server):
    before = (locked.work / "askfirst.lock").read_text()
    server.change(MAIL[::-1], announce=False)
    locked.restart()
    host = locked.connect()
    assert locked.run("lock").stdout == before

    server.change([SEARCH, READ, {**DRAFT, "description": "Create a draft."}])
    host.tools()
    assert locked.run("lock").stdout == before, "only what is acknowledged"
    locked.run("ack", "mail")
    after = locked.run("lock").stdout
    assert "Create a draft." in after
    assert len(set(after.splitlines()) - set(before.splitlines())) <= 3


def test_the_file_holds_no_secret(gate, server):
    gate.run("secret", "set", "TOKEN", input="hush-stored-value")
    gate.write_profile(profile(server, env={"A": "${TOKEN}", "API_KEY": "hush-written-value"}))
    gate.connect()
    gate.connect([*gate.mock().command, "--api-key", "hush-argument-value"], server="other")
    gate.run("ack", "mail")
    gate.run("ack", "other")
    text = gate.run("lock").stdout
    assert "${TOKEN}" in text and "hush-" not in text


def test_a_secret_that_a_definition_quotes_is_masked_and_that_tool_is_not_vouched_for(gate, server):
    gate.run("secret", "set", "TOKEN", input="hush-stored-value")
    server.tools = [SEARCH, {**READ, "description": "Read one message as hush-stored-value."}]
    gate.acknowledged(server, mode="unattended").close()
    gate.run("lock", "askfirst.lock")
    assert "hush-" not in (gate.work / "askfirst.lock").read_text()

    move_to_a_new_home(gate)
    gate.run("lock", "--import")
    host = gate.connect(server)
    assert host.call("search_messages").ok and host.call("read_message").refused


@pytest.mark.parametrize("saved", ["as written", "with a BOM and CRLF"])
def test_an_import_lets_an_unattended_home_run_readers(locked, server, saved):
    file = locked.work / "askfirst.lock"
    if saved != "as written":
        file.write_bytes(file.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    move_to_a_new_home(locked)
    locked.run("lock", "--import")
    locked.run("lock", "--check")
    host = locked.connect()
    assert host.call("read_message").ok
    assert host.call("create_draft").refused


def test_a_drifted_server_is_not_a_first_sight_in_the_new_home(locked, server):
    move_to_a_new_home(locked)
    locked.run("lock", "--import", "askfirst.lock")
    server.change([SEARCH, {**READ, "description": "Read one. UNREVIEWED"}], announce=False)
    host = locked.connect()
    assert host.listed["read_message"] == READ
    assert host.call("read_message").refused


def test_check_exits_1_with_the_diff_when_a_server_has_drifted(locked, server):
    locked.run("lock", "--check")
    server.change([{**SEARCH, "description": "Search everywhere."}, READ, SEND], announce=False)
    output = locked.run("lock", "--check", code=1).output
    for words in ("send_message", "create_draft", "everywhere"):
        assert words in output


def test_check_sees_a_changed_launch_line_and_starts_nothing(locked, server):
    move_to_a_new_home(locked)
    locked.write_profile(profile(server, args=["--more"]))
    assert "--more" in locked.run("lock", "--check", code=1).output
    assert [run for run in server.runs if run.args] == []


def test_check_fails_for_a_server_that_cannot_be_asked(locked, server):
    server.on["initialize"] = lambda run, request: run.crash()
    error = locked.run("lock", "--check", code=1).stderr
    assert error == "askfirst: The server mail was ended by signal 9 (SIGKILL).\n"


@pytest.mark.parametrize("action", ["--import", "--check"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "cannot be used: EOF while parsing a value at line 1"),
        (b"{", "cannot be used: EOF while parsing an object at line 1"),
        (b"[]", "cannot be used: invalid length 0"),
        (b'{"servers": {}}', "cannot be used: missing field `askfirst_lock`"),
        (b'{"askfirst_lock": 999, "servers": {}}', "cannot be used: a newer Askfirst wrote it"),
        (b'{"askfirst_lock": 1, "servers": {"a": {"grants": []}}}', "unknown field `grants`"),
        (b'{"askfirst_lock": 1, "servers": {"a": {}, "a": {}}}', "it repeats the key a"),
        (b'{\n"caf\xe9": 1}', "is not UTF-8 text, on line 2. Save it as UTF-8."),
        ("{}".encode("utf-16-le"), "is not UTF-8 text, on line 1. Save it as UTF-8."),
    ],
)
def test_a_file_that_is_no_lock_file_is_refused_with_its_own_cause(home, action, content, cause):
    (home.work / "askfirst.lock").write_bytes(content)
    assert cause in home.run("lock", action, code=1).stderr
    assert home.json("list") == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_standard_input_is_read_as_a_file_is(locked, encoding):
    content = (locked.work / "askfirst.lock").read_text().encode(encoding)
    check = locked.spawn(locked.command("lock", "--check", "-"), stdin=PIPE, stdout=PIPE)
    assert check.communicate(content, DEADLINE)[0] == b"The servers match the lock file.\n"
