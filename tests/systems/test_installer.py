"""The Windows installer, under Wine: whatever is cancelled or fails, hosts go on working."""

import json
import os
import shutil
import subprocess

import pytest
from desk.window import on_screen
from wine import CURRENT, Wine, windows_path

from rig.home import PROJECT
from rig.waiting import DEADLINE, until

LISTING = rf"{CURRENT}\Uninstall\Askfirst"
RUN = rf"{CURRENT}\Run"
SETUP = "^Askfirst Setup"
DRAFT = {"subject": "Hello", "body": "Hello"}


@pytest.fixture(scope="module")
def installer():
    if not (build := os.environ.get("ASKFIRST_WINDOWS_BUILD")):
        pytest.skip("run it with scripts/wine-test")
    subprocess.run([PROJECT / "scripts/package", "--from", build, "nsis"], check=True)
    [file] = (PROJECT / "target/installers").iterdir()
    return file


@pytest.fixture
def wine(installer):
    wine = Wine()
    yield wine
    wine.close()


class InUse:
    """An installation with a protected server, a lasting grant, start at login and a host."""

    def __init__(self, wine, installer):
        assert wine.run(installer, "/S")[0] == 0
        self._wine, self._mailbox = wine, wine.user / "mailbox"
        (self._mailbox / "drafts").mkdir(parents=True)
        server = shutil.copy(wine.folder / "askfirst.exe", self._mailbox / "server.exe")
        entry = {
            "command": windows_path(server),
            "args": ["demo-server", windows_path(self._mailbox)],
        }
        self.config = wine.user / ".cursor/mcp.json"
        self.config.parent.mkdir()
        self.config.write_text(original := json.dumps({"mcpServers": {"mail": entry}}))
        wine.askfirst("protect", "--yes")
        self.original, self.protected = original, self.config.read_text()
        wine.set_value(RUN, "askfirst", "askfirst-tray.exe")
        self.host = self.connect()
        call = self.host.start_call("create_draft", DRAFT)
        [question] = until(lambda: json.loads(wine.askfirst("pending", "--json")), "a question")
        wine.askfirst("answer", question["id"], "tool", "--always")
        assert call.reply().ok
        self.programs = self.identities()

    def connect(self):
        return self._wine.host(json.loads(self.protected)["mcpServers"]["mail"])

    def identities(self):
        return {file.name: file.stat().st_ino for file in self._wine.folder.glob("*.exe")}

    def assert_whole(self):
        assert self.config.read_text() == self.protected != self.original
        assert self._wine.value(RUN, "askfirst") == "askfirst-tray.exe"
        assert self.connect().call("create_draft", DRAFT).ok
        # The first call after a restart of its server only tells the model of that.
        self.host.call("create_draft", DRAFT)
        assert self.host.call("create_draft", DRAFT).ok


@pytest.fixture
def in_use(wine, installer):
    return InUse(wine, installer)


def test_its_pages_install_the_programs_a_shortcut_and_a_listing(wine, installer):
    setup = wine.start(installer)
    wine.press(SETUP, "alt+i", lambda: wine.shortcut.exists())
    wine.press(SETUP, "alt+f", lambda: setup.poll() is not None)

    assert setup.returncode == 0
    assert wine.value(LISTING, "DisplayVersion") in wine.askfirst("--version")
    # "Open Askfirst" was ticked, and the app says what Wine lacks.
    until(lambda: on_screen("^Askfirst cannot start$"), "the app's dialog about WebView2")


def test_a_cancelled_upgrade_changes_nothing(wine, installer, in_use):
    setup = wine.start(installer)
    wine.press(SETUP, "Escape", lambda: setup.poll() is not None)

    assert setup.returncode == 1 and in_use.identities() == in_use.programs
    in_use.assert_whole()


def test_an_upgrade_that_is_killed_while_it_unpacks_changes_nothing(wine, installer, in_use):
    setup = wine.start(installer, "/S")
    until(lambda: any(wine.folder.glob("setup-incoming/*.exe")), "the first file")
    setup.kill()
    setup.wait()

    assert in_use.identities() == in_use.programs
    in_use.assert_whole()


def test_an_upgrade_that_cannot_replace_one_file_puts_the_others_back(wine, installer, in_use):
    wine.hold(wine.folder / "askfirst.png")

    assert wine.run(installer, "/S")[0] == 2
    assert in_use.identities() == in_use.programs
    in_use.assert_whole()


def test_an_upgrade_replaces_every_program_under_a_running_host(wine, installer, in_use):
    assert wine.run(installer, "/S")[0] == 0

    after = in_use.identities()
    assert after.keys() == in_use.programs.keys()
    assert all(after[name] != before for name, before in in_use.programs.items())
    assert wine.askfirst("logs").count("the gate has started") == 2
    in_use.assert_whole()


def uninstall(wine, *flags):
    """From a copy, as Windows runs it, but so that it can be waited for."""
    copy = shutil.copy(wine.folder / "uninstall.exe", wine.user / "uninstall.exe")
    return wine.start(copy, *flags, f"_?={windows_path(wine.folder)}")


def test_a_cancelled_removal_changes_nothing(wine, in_use):
    removal = uninstall(wine)
    wine.press("^Askfirst Uninstall", "Escape", lambda: removal.poll() is not None)

    assert in_use.identities() == in_use.programs
    in_use.assert_whole()


def test_a_removal_that_cannot_unprotect_stops(wine, in_use):
    in_use.config.write_text(in_use.protected + "{")
    assert uninstall(wine, "/S").wait(DEADLINE) == 2

    in_use.config.write_text(in_use.protected)
    assert in_use.identities() == in_use.programs
    in_use.assert_whole()


def test_a_removal_gives_the_config_back_and_keeps_the_home(wine, in_use):
    wine.set_value(r"HKCU\Environment", "Path", rf"C:\tools;{windows_path(wine.folder)}")
    assert uninstall(wine, "/S").wait(DEADLINE) == 0

    assert in_use.config.read_text() == in_use.original
    assert in_use.identities() == {} and not wine.shortcut.exists()
    assert (wine.value(RUN, "askfirst"), wine.value(LISTING, "DisplayName")) == (None, None)
    assert wine.value(r"HKCU\Environment", "Path") == r"C:\tools"
    assert (wine.folder / "askfirst.db").exists()
