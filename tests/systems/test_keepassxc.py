"""KeePassXC as the keyring. It asks before each program reads each entry."""

import os

import pytest
from keepass import KeePass

from rig.home import TRAY
from rig.waiting import until

DESKTOP = ["DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "NO_AT_BRIDGE"]
# Long enough to be stored in pieces.
SECRET = "s3cret\n" * 600 + "end"


@pytest.fixture
def keepass(home):
    if "DESKTOP_SESSION_DIR" not in os.environ:
        pytest.skip("run it with scripts/systems")
    home.env |= {name: os.environ[name] for name in DESKTOP}
    del home.env["ASKFIRST_STORE"]
    keepass = KeePass(home.root)
    yield keepass
    keepass.stop()


def start(home, *command):
    """`status` would open the keyring itself, so the gate is waited for in its log."""
    started = home.run("logs", code=None).stdout.count("the gate has started")
    home.gate = home.spawn(command or home.command("serve"))
    until(
        lambda: home.run("logs", code=None).stdout.count("the gate has started") > started,
        "the gate",
    )


def stop(home):
    home.run("quit")
    home.gate.wait()


def use(home, server):
    """Leaves a lasting grant, and a secret that the server is given."""
    home.run("secret", "set", "TOKEN", input=SECRET)
    host = home.connect(server)
    assert home.person.decide(host, "create_draft", "tool", always=True).ok
    host.close()


@pytest.fixture
def used(keepass, home, server):
    """A home whose entries are in KeePassXC, and whose gate has just started again."""
    keepass.start()
    start(home)
    use(home, server)
    assert keepass.dialogs == [] and len(keepass.entries()) > 5
    stop(home)
    start(home)
    keepass.await_dialog()
    return home


def troubles(home):
    return " ".join(home.json("status")["troubles"])


def test_one_dialog_serves_every_entry(keepass, used, server):
    keepass.allow()
    assert used.connect(server).call("create_draft").ok
    used.run("revoke", "mail")
    used.run("audit", "verify")
    assert used.json("grants") == [] and keepass.dialogs == []


def test_a_host_that_starts_under_an_open_dialog_works_once_it_is_answered(keepass, used, server):
    host = used.launch(server)
    greeting = host.start("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}})
    until(lambda: "waiting for you in a dialog" in troubles(used), "the gate to give up waiting")
    assert not greeting.answered and len(keepass.dialogs) == 1

    keepass.allow()
    assert "result" in greeting.reply()
    host.notify("notifications/initialized")
    assert host.call("create_draft").ok
    until(lambda: not troubles(used), "the trouble to end")
    assert keepass.dialogs == []


def test_a_dialog_that_is_denied_runs_nothing_and_loses_nothing(keepass, used, server):
    server.calls.clear()
    keepass.deny()
    host = used.launch(server)
    assert "keyring" in str(host.ask("initialize", {"protocolVersion": "2025-11-25"})["error"])
    assert server.ran == []

    host.close()
    stop(used)
    start(used)
    keepass.allow()
    assert used.connect(server).call("create_draft").ok


def test_a_file_home_moves_in_when_keepassxc_starts_after_the_app(keepass, home, server):
    start(home)
    use(home, server)
    stop(home)
    start(home, TRAY, "--at-login")
    host = home.connect(server)
    assert home.json("status")["store"] == "file"

    keepass.start()
    until(lambda: home.json("status")["store"] == "keyring", "the move")
    assert not (home.path / "vault.json").exists()
    assert host.call("create_draft").ok

    host.close()
    stop(home)
    start(home, TRAY, "--at-login")
    keepass.allow()
    assert home.connect(server).call("create_draft").ok
    assert home.json("secret", "list") == [{"name": "TOKEN"}]
    home.run("audit", "verify")
