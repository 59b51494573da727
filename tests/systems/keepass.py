"""KeePassXC as the session's Secret Service, with its settings as they come."""

import base64
import os
import subprocess
import uuid

from desk.commands import run
from desk.window import on_screen

from rig.waiting import DEADLINE, until

PASSWORD = "test"
ACCESS = "Access Request$"
DATABASE = """<KeePassFile>
<Meta><DatabaseName>Passwords</DatabaseName><CustomData><Item>
<Key>FDO_SECRETS_EXPOSED_GROUP</Key><Value>{{{group}}}</Value>
</Item></CustomData></Meta>
<Root><Group><UUID>{encoded}</UUID><Name>Root</Name></Group></Root>
</KeePassFile>"""
SETTINGS = "[General]\nSingleInstance=false\n[FdoSecrets]\nEnabled=true\n"


class KeePass:
    def __init__(self, folder):
        self._folder, self._process = folder, None
        self._file = folder / "passwords.kdbx"
        group = uuid.uuid4()
        source = folder / "passwords.xml"
        source.write_text(
            DATABASE.format(group=group, encoded=base64.b64encode(group.bytes).decode())
        )
        (folder / "keepassxc.ini").write_text(SETTINGS)
        self._cli("import", "--set-password", "--decryption-time", "100", source, self._file)

    def start(self):
        settings = ["--config", self._folder / "keepassxc.ini"]
        self._process = subprocess.Popen(
            ["keepassxc", *settings, "--pw-stdin", self._file],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"HOME": str(self._folder)},
        )
        self._process.stdin.write(f"{PASSWORD}\n".encode())
        self._process.stdin.close()
        until(lambda: on_screen("^Passwords - KeePassXC"), "KeePassXC to unlock its database")
        return self

    def stop(self):
        if self._process:
            self._process.kill()
            self._process.wait(DEADLINE)
            self._process = None

    @property
    def dialogs(self):
        """Every window of its own but the main one."""
        windows = run("xdotool", "search", "--onlyvisible", "--class", "keepassxc", check=False)
        return sorted(set(windows.split()) - set(on_screen("^Passwords.* - KeePassXC")))

    def await_dialog(self):
        return until(lambda: on_screen(ACCESS), "KeePassXC to ask")[0]

    def allow(self):
        """Presses Allow Selected, with Remember left ticked."""
        self._click(0.12)

    def deny(self):
        """Presses Deny All & Future."""
        self._click(0.7)

    def _click(self, across):
        """Its buttons have no keys, and stand in a row at the bottom."""
        dialog = self.await_dialog()
        size = dict(
            it.split("=") for it in run("xdotool", "getwindowgeometry", "--shell", dialog).split()
        )
        point = [int(int(size["WIDTH"]) * across), int(size["HEIGHT"]) - 22]
        run(
            "xdotool",
            "windowactivate",
            "--sync",
            dialog,
            "mousemove",
            "--window",
            dialog,
            *point,
            "click",
            1,
        )
        until(lambda: dialog not in on_screen(ACCESS), "the dialog to close")

    def entries(self):
        """The titles in the saved database."""
        return self._cli("ls", "--quiet", self._file).splitlines()

    def _cli(self, *words):
        passwords = f"{PASSWORD}\n" * 2
        return subprocess.check_output(["keepassxc-cli", *words], input=passwords, text=True)
