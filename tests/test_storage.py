"""The keyring vouches for the database, and whatever breaks, calls are refused."""

import contextlib
import shutil
import socket
import sqlite3

from rig.files import contents
from rig.waiting import until


def databases(home):
    files = contents(home.path).items()
    found = [file for file, data in files if data.startswith(b"SQLite format 3")]
    assert found
    return found


def copy_databases(home, folder):
    folder.mkdir()
    for database in databases(home):
        for file in database.parent.glob(database.name + "*"):
            shutil.copy(file, folder)


def restore_databases(home, folder):
    for database in databases(home):
        for file in database.parent.glob(database.name + "*"):
            file.unlink()
        for file in folder.glob(database.name + "*"):
            shutil.copy(file, database.parent)


def remember(home, server, tool="create_draft"):
    """Leaves a lasting grant, and no gate running."""
    home.serve()
    host = home.connect(server)
    assert home.person.decide(host, tool, "tool", always=True).ok
    host.close()
    home.quit()
    server.calls.clear()


def attempt(home, server, tool="create_draft"):
    """Tries a call that must not run. Returns why it was refused, or None if it asks."""
    host = home.launch(server)
    greeting = host.start_handshake()

    def asked():
        return home.run("pending", "--json", code=None).stdout.strip() not in ("", "[]")

    until(lambda: greeting.answered or asked(), "the handshake to end or a question")
    if not greeting.answered:
        return None
    reply = greeting.reply()
    if reply.ok:
        host.notify("notifications/initialized")
        call = host.start_call(tool)
        until(lambda: call.answered or asked(), "a reply or a question")
        reply = call.reply() if call.answered else None
    assert server.ran == []
    assert reply is None or reply.failed
    return reply and reply.text


def test_a_lasting_grant_survives_by_way_of_the_keyring(keyring, home, server):
    remember(home, server)
    assert keyring.count() > 0
    home.serve()
    assert home.json("status")["store"] == "keyring"
    assert home.connect(server).call("create_draft").ok


def test_a_granted_call_needs_no_keyring(keyring, home, server):
    remember(home, server)
    home.serve()
    host = home.connect(server)
    assert host.call("create_draft").ok
    keyring.stop()
    assert host.call("create_draft").ok


def test_a_first_run_with_no_keyring_uses_a_file_and_says_so(bus, home, server):
    del home.env["ASKFIRST_STORE"]
    home.env["DBUS_SESSION_BUS_ADDRESS"] = bus.address
    remember(home, server)
    home.serve()
    assert home.json("status")["store"] == "file"
    assert "file" in home.run("status").stdout
    assert home.connect(server).call("create_draft").ok


def test_a_home_that_uses_the_keyring_refuses_without_it_and_recovers(keyring, home, server):
    remember(home, server)
    keyring.stop()
    home.serve()
    assert "keyring" in attempt(home, server)
    assert home.json("status")["store"] == "keyring"

    keyring.start()
    assert home.connect(server).call("create_draft").ok


def test_a_variable_cannot_move_a_keyring_home_to_a_file(keyring, home, server):
    remember(home, server)
    home.serve(env={"ASKFIRST_STORE": "file"})
    assert home.json("status")["store"] == "keyring"


def test_a_locked_keyring_is_named_and_nothing_runs(keyring, home, server):
    remember(home, server)
    keyring.lock()
    home.serve()
    assert "keyring" in attempt(home, server)


def test_a_bus_that_never_answers_is_not_taken_for_an_open_dialog(keyring, home, server):
    remember(home, server)
    with socket.socket(socket.AF_UNIX) as silent:
        silent.bind(path := str(home.root / "silent"))
        silent.listen(100)
        bus = {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={path}"}
        assert "did not answer" in home.run("secret", "list", env=bus, code=1).output


def test_a_grant_that_cannot_be_stored_is_not_made(keyring, home, server, person):
    home.serve()
    host = home.connect(server)
    host.start_call("create_draft")
    question = person.question()
    keyring.stop()
    assert "keyring" in person.answer(question, "tool", always=True, code=1).output
    host.settle()
    assert server.ran == []


def test_a_rolled_back_database_does_not_bring_a_revoked_grant_back(keyring, home, server):
    remember(home, server)
    copy_databases(home, home.work / "before")
    home.serve()
    home.run("revoke", "mail")
    home.quit()
    restore_databases(home, home.work / "before")
    home.serve()
    attempt(home, server)
    assert server.ran == []


def test_a_copy_of_the_home_has_no_grants(keyring, home, server):
    remember(home, server)
    copy = home.root / "copy"
    shutil.copytree(home.path, copy, ignore=shutil.ignore_patterns("*.sock"))
    home.env["ASKFIRST_HOME"] = str(copy)
    home.serve()
    attempt(home, server)
    assert server.ran == []


def test_an_edited_database_grants_nothing(home, full_server):
    remember(home, full_server, "create_draft")
    edited = 0
    for database in databases(home):
        with contextlib.closing(sqlite3.connect(database)) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        # Both names have twelve letters, so the file stays a sound database.
        data = database.read_bytes()
        edited += data.count(b"create_draft")
        swapped = [
            part.replace(b"send_message", b"create_draft") for part in data.split(b"create_draft")
        ]
        database.write_bytes(b"send_message".join(swapped))
    assert edited
    home.serve()
    attempt(home, full_server, "send_message")
    assert full_server.ran == []


def test_a_lost_database_grants_nothing(home, server):
    remember(home, server)
    (home.work / "nothing").mkdir()
    restore_databases(home, home.work / "nothing")
    home.serve()
    attempt(home, server)
    assert server.ran == []


def test_a_damaged_database_runs_nothing_and_is_not_overwritten(home, server):
    remember(home, server)
    damage = b"not a database " * 1000
    for database in databases(home):
        database.write_bytes(damage)
    home.serve()
    attempt(home, server)
    assert server.ran == []
    assert damage in contents(home.path).values()


def test_a_call_that_cannot_be_recorded_does_not_run(gate, server):
    host = gate.trusted(server)
    with contextlib.ExitStack() as stack:
        for database in databases(gate):
            connection = stack.enter_context(contextlib.closing(sqlite3.connect(database)))
            connection.execute("BEGIN EXCLUSIVE")
        reply = host.call("search_messages")
    assert reply.failed and "database" in reply.text
    assert server.ran == []
    assert host.call("search_messages").ok


def test_a_database_from_a_newer_askfirst_is_refused_and_left_alone(home, server):
    remember(home, server)
    for database in databases(home):
        with contextlib.closing(sqlite3.connect(database)) as connection:
            connection.execute("PRAGMA user_version = 999")
    before = [database.read_bytes() for database in databases(home)]
    assert "newer" in home.run("audit", code=1).output
    assert "newer" in attempt(home, server)
    assert [database.read_bytes() for database in databases(home)] == before


def test_a_database_that_cannot_be_opened_is_named_and_nothing_runs(home, server):
    remember(home, server)
    for database in databases(home):
        database.unlink()
        database.mkdir()
    home.serve()
    assert "database" in attempt(home, server)


def test_a_damaged_store_file_refuses_and_is_not_taken_for_an_empty_one(home, server):
    remember(home, server)
    vault = home.path / "vault.json"
    sound = vault.read_bytes()
    vault.write_bytes(sound[:20])
    home.serve()
    assert "vault.json" in attempt(home, server)
    vault.write_bytes(sound)
    assert home.connect(server).call("create_draft").ok
