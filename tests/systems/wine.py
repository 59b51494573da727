"""Windows as Wine has it: a user's folders, the registry, and programs that run there."""

import os
import shutil
import subprocess
import time
from pathlib import Path

from desk.commands import run
from desk.window import on_screen

from rig.host import Host
from rig.waiting import DEADLINE, until

CURRENT = r"HKCU\Software\Microsoft\Windows\CurrentVersion"
HOLDER = """#include <stdio.h>
int main(int count, char **words) {
  printf("%d", fopen(words[1], "r") != NULL);
  fflush(stdout);
  return getchar();
}"""


def windows_path(path):
    return "C:\\" + str(path).split("/drive_c/")[1].replace("/", "\\")


class Wine:
    def __init__(self):
        user = Path(os.environ["WINEPREFIX"]) / "drive_c/users" / run("id", "-un").strip()
        self.user, self.folder = user, user / "AppData/Local/Askfirst"
        self.shortcut = user / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Askfirst.lnk"
        # Wine has no WebView2, so the gate is `askfirst serve`.
        self._env = os.environ | {"CI": "1"}
        self._started = []
        self._wipe()

    def start(self, *command, **streams):
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL) | streams
        words = ["wine", *map(str, command)]
        self._started.append(subprocess.Popen(words, env=self._env, cwd=self.user, **streams))
        return self._started[-1]

    def run(self, *command):
        """The exit code, and what it printed. Wine's own services would hold a pipe open."""
        with (file := self.user / "output.txt").open("wb") as output:
            code = self.start(*command, stdout=output, stderr=output).wait(DEADLINE)
        return code, file.read_text(errors="replace")

    def askfirst(self, *words):
        code, output = self.run(self.folder / "askfirst.exe", *words)
        assert code == 0, output
        return output

    def host(self, entry):
        pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
        shim = self.start(entry["command"], *entry["args"], stderr=subprocess.PIPE, **pipes)
        host = Host(shim).handshake()
        host.tools()
        return host

    def value(self, key, name):
        code, output = self.run("reg", "query", key, "/v", name)
        return None if code else output.strip().split("    ")[-1]

    def set_value(self, key, name, value):
        assert self.run("reg", "add", key, "/v", name, "/d", value, "/f")[0] == 0

    def hold(self, file):
        """Keeps a file open, as a virus scanner may, so that it cannot be moved."""
        holder = self.user / "holder.exe"
        compiler = ["x86_64-w64-mingw32-gcc", "-o", holder, "-x", "c", "-"]
        subprocess.run(compiler, input=HOLDER, text=True, check=True)
        pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
        assert self.start(holder, windows_path(file), **pipes).stdout.read(1) == b"1"

    def press(self, title, key, until_done):
        """A page takes no key until it is drawn, and nothing tells when that is."""

        def pressed():
            if not until_done() and (windows := on_screen(title)):
                run("xdotool", "windowactivate", windows[-1], "key", key, check=False)
                time.sleep(0.3)
            return until_done()

        until(pressed, f"{key} to take effect in {title!r}")

    def close(self):
        subprocess.run(["wineserver", "--kill"], check=False)
        for process in self._started:
            process.kill()
            process.wait()

    def _wipe(self):
        for folder in (self.folder, self.user / ".cursor", self.user / "mailbox"):
            shutil.rmtree(folder, ignore_errors=True)
        self.shortcut.unlink(missing_ok=True)
        for key in ("Run", r"Uninstall\Askfirst"):
            self.run("reg", "delete", rf"{CURRENT}\{key}", "/f")
        self.run("reg", "delete", r"HKCU\Software\Wine\Credential Manager", "/f")
