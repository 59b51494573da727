"""A real Secret Service (GNOME Keyring) on a session bus of its own."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from rig.waiting import DEADLINE, until

# With no service folders, nothing starts on this bus by itself.
BUS = """<busconfig><type>session</type><listen>unix:path={path}</listen>
<policy context="default">
<allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/>
</policy></busconfig>"""
EMPTY = "[keyring]\ndisplay-name=login\nctime=0\nmtime=0\nlock-on-idle=false\nlock-after=false\n"
SERVICE = "org.freedesktop.secrets"
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Keyring:
    """The bus runs from the start; the keyring runs between `start` and `stop`.

    With no password, as automatic login leaves it, it is kept in a plain key file.
    """

    def __init__(self, password="test"):
        self._password = password
        self._folder = Path(tempfile.mkdtemp(prefix="keyring-"))
        self.address = f"unix:path={self._folder}/bus"
        self._env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self._folder),
            "XDG_RUNTIME_DIR": str(self._folder),
            "DBUS_SESSION_BUS_ADDRESS": self.address,
        }
        self.file = self._folder / ".local/share/keyrings/login.keyring"
        if not password:
            self.file.parent.mkdir(parents=True)
            self.file.write_text(EMPTY)
        config = self._folder / "bus.conf"
        config.write_text(BUS.format(path=self._folder / "bus"))
        command = ["dbus-daemon", "--nofork", f"--config-file={config}"]
        self._bus = subprocess.Popen(command, env=self._env, **QUIET)
        self._daemon = None
        until((self._folder / "bus").exists, "the session bus")

    def start(self):
        command = ["gnome-keyring-daemon", "--foreground", "--components=secrets", "--unlock"]
        self._daemon = subprocess.Popen(command, env=self._env, stdin=subprocess.PIPE, **QUIET)
        self._daemon.stdin.write(self._password.encode())
        self._daemon.stdin.close()
        self._run("gdbus", "wait", "--session", "--timeout", str(DEADLINE), SERVICE)

    def stop(self):
        if self._daemon:
            self._daemon.terminate()
            self._daemon.wait(DEADLINE)
            self._daemon = None

    def restart(self):
        """As at the next login, it reads its file again."""
        self.stop()
        self.start()

    @contextlib.contextmanager
    def frozen(self, then_crash=False):
        """It answers nothing meanwhile. With `then_crash`, what it was sent is lost."""
        self._daemon.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._daemon.send_signal(signal.SIGKILL if then_crash else signal.SIGCONT)
        if then_crash:
            self._daemon.wait(DEADLINE)

    def lock(self):
        login = "['/org/freedesktop/secrets/collection/login']"
        self._call("/org/freedesktop/secrets", "org.freedesktop.Secret.Service.Lock", login)

    def count(self):
        """How many entries it holds."""
        search = "org.freedesktop.Secret.Service.SearchItems"
        return self._call("/org/freedesktop/secrets", search, "{}").count("/collection/")

    def close(self):
        self.stop()
        self._bus.terminate()
        self._bus.wait(DEADLINE)
        shutil.rmtree(self._folder, ignore_errors=True)

    def _call(self, path, method, argument):
        return self._run("gdbus", "call", "-e", "-d", SERVICE, "-o", path, "-m", method, argument)

    def _run(self, *command):
        return subprocess.check_output(command, env=self._env, text=True, timeout=DEADLINE + 5)
