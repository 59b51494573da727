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
    assert asked.buttons == ["Approve tool", "Approve for this server", "Deny"]
    assert "until Claude" in asked.body
    assert not (home.work / "first").exists()

    # One click approves. The next such call does not ask; one that can overwrite still does.
    notes.click("Approve for this server")
    assert call.reply().ok and (home.work / "first").is_dir()
    assert make("second").reply().ok
    call = write("one")
    assert notes.wait("write_file").buttons == ["Approve once", "Review", "Deny"]

    # "Remember" makes a grant that outlives a restart, by way of the keyring.
    notes.click("Review")
    window = app.window().wait(str(note))
    assert not note.exists()
    window.click("Remember")
    window.click("Approve tool")
    assert call.reply().ok and note.read_text() == "one"
    window.wait_closed()
    host.close()
    home.quit()
    app.start()
    host = connect()
    assert write("two").reply().ok and note.read_text() == "two"
    assert home.json("status")["store"] == "keyring"
    assert keyring_entries() > entries_before

    # The tray lists it under its profile and server. One click, and the next call asks again.
    def lists_the_grant():
        menu = "\n".join(tray.menu())
        return re.search(
            "Profile: default\nfiles: running\n.*\n  Revoke write_file.*\nRevoke all", menu
        )

    until(lists_the_grant, "the grant, alone under its server")
    tray.click("Revoke write_file")
    tray.wait("No approvals")
    call = write("three")
    notes.wait("write_file")
    notes.click("Deny")
    assert call.reply().refused and note.read_text() == "two"
