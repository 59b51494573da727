"""The main job, from a new server to a revoked grant, with the real filesystem server."""

import re
import subprocess

from desk import tray

from rig import real
from rig.waiting import until


def keyring_entries():
    search = ["busctl", "--user", "call", "org.freedesktop.secrets", "/org/freedesktop/secrets"]
    search += ["org.freedesktop.Secret.Service", "SearchItems", "a{ss}", "0"]
    return subprocess.check_output(search, text=True).count("/collection/")


def test_a_tool_is_approved_remembered_and_revoked(home, app, notes):
    def connect():
        return home.connect(real.filesystem(home.work), server="files", name="claude-ai")

    def make(name):
        return host.start_call("create_directory", {"path": str(home.work / name)})

    def write(text):
        return host.start_call("write_file", {"path": str(note), "content": text})

    note = home.work / "note.txt"
    entries_before = keyring_entries()

    # A notification sums up the new server.
    host = connect()
    notes.wait(f"{len(host.listed)} tools")

    # The first call asks, and has done nothing yet.
    call = make("first")
    asked = notes.wait("create_directory")
    assert asked.buttons == ["Approve once", "Always in this folder", "Deny"]
    assert asked.body.startswith(f"{home.work} (new)")
    assert not (home.work / "first").exists()

    # One click approves. The next such call does not ask; one that can overwrite still does.
    notes.click("Always in this folder")
    assert call.reply().ok and (home.work / "first").is_dir()
    assert make("second").reply().ok
    call = write("one")
    notes.wait("write_file")

    # "Always" makes a grant that outlives a restart, by way of the keyring.
    tray.click("(write_file)")
    window = app.window().wait(str(note))
    assert not note.exists()
    window.click("Always").click("Approve in this folder")
    assert call.reply().ok and note.read_text() == "one"
    window.wait_closed()
    host.close()
    home.quit()
    app.start()
    host = connect()
    assert write("two").reply().ok and note.read_text() == "two"
    assert home.json("status")["store"] == "keyring"
    assert keyring_entries() > entries_before

    # The tray lists it under its server. One click, and the next call asks again.
    def lists_the_grant():
        menu = "\n".join(tray.menu())
        grants = "  Revoke create_directory for /.*\n  Revoke write_file for /.*"
        return re.search(f"\nfiles: running\n.*\n{grants}\nRevoke all", menu)

    until(lists_the_grant, "the grants, with their folder, under their server")
    tray.click("Revoke write_file")
    tray.wait_gone("Revoke write_file")
    call = write("three")
    notes.wait("write_file")
    notes.click("Deny")
    assert call.reply().refused and note.read_text() == "two"
