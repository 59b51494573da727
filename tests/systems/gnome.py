"""A headless GNOME Shell on Wayland, with buses and a keyring of its own, and no tray.

The tests look and click through the shell's own `Eval`, which a session has only on request.
"""

import json
import os
import subprocess
from pathlib import Path

from rig.home import TRAY
from rig.keyring import Keyring
from rig.waiting import DEADLINE, until

HELPERS = Path(__file__).with_name("shell.js")
TYPIST = """imports.gi.versions.Gtk = "3.0";
const { Gtk } = imports.gi;
Gtk.init(null);
const [window, entry] = [new Gtk.Window({ title: "Typist" }), new Gtk.Entry()];
entry.connect("changed", () => window.set_title(`Typist ${entry.text.length}`));
window.add(entry);
window.maximize();
window.show_all();
Gtk.main();"""
SETTINGS = "[org/gnome/shell]\nwelcome-dialog-last-shown-version='999'\n"
LAUNCHER = (
    "[Desktop Entry]\nType=Application\nName=Askfirst\nStartupWMClass=askfirst-tray\nExec={}\n"
)


class Gnome:
    def __init__(self, home):
        self._keyring, self._system = Keyring(), Keyring()
        self._keyring.start()
        user = Path(home.env["HOME"])
        for file, text in [
            (user / ".config/glib-2.0/settings/keyfile", SETTINGS),
            (user / ".local/share/applications/Askfirst.desktop", LAUNCHER.format(TRAY)),
        ]:
            file.parent.mkdir(parents=True)
            file.write_text(text)
        del home.env["ASKFIRST_STORE"]
        home.env |= {
            "DBUS_SESSION_BUS_ADDRESS": self._keyring.address,
            "DBUS_SYSTEM_BUS_ADDRESS": self._system.address,
            "GSETTINGS_BACKEND": "keyfile",
            "NO_AT_BRIDGE": "1",
            "XDG_CURRENT_DESKTOP": "GNOME",
            "XDG_SESSION_TYPE": "wayland",
        }
        self._env, self._started = home.env, []
        self._log = (home.root / "gnome.log").open("wb")
        flags = "--headless --wayland --no-x11 --unsafe-mode --virtual-monitor 1280x900"
        self._start("gnome-shell", *flags.split())
        self._run("gdbus", "wait", "--session", "--timeout", DEADLINE, "org.gnome.Shell")
        until(lambda: self._eval("!Main.layoutManager._startingUp") is True, "the shell to start")
        self._start("gjs", "/usr/share/gnome-shell/org.gnome.Shell.Notifications")
        self._run(
            "gdbus", "wait", "--session", "--timeout", DEADLINE, "org.freedesktop.Notifications"
        )
        home.env["WAYLAND_DISPLAY"] = "wayland-0"
        self.script(HELPERS.read_text())

    def script(self, code):
        result = self._eval(code)
        assert not isinstance(result, Exception), result
        return result

    @property
    def banner(self):
        """The notification on the screen: its title, body, buttons, and whether it is cut."""
        return self.script("desk.banner()")

    def await_banner(self, text):
        def find():
            return (banner := self.banner) and text in banner["title"] + banner["body"] and banner

        return until(find, f"a banner about {text!r}")

    def click(self, label):
        """With the pointer, on a banner's button."""
        until(lambda: self.script(f"desk.aim({json.dumps(label)})"), f"a button {label!r}")
        before = self.banner
        self.script("desk.hold(true)")
        until(lambda: self.script("desk.isHeld()"), "the press")
        self.script("desk.hold(false)")
        until(lambda: self.banner != before, "the banner to go")
        self.script("desk.moveAway()")

    @property
    def windows(self):
        """Their titles, from the bottom up."""
        return self.script("desk.windows()")

    @property
    def focused(self):
        return self.script("global.display.focus_window?.title ?? ''")

    def start_typist(self):
        """A window that fills the screen, and whose title counts the keys that it gets."""
        self._start("gjs", "-c", TYPIST)
        until(lambda: self.focused == "Typist", "the typist's window")

    def send_token(self, token):
        """As GNOME 45 and later do before each click."""
        signal = ["org.freedesktop.Notifications", "ActivationToken", "us", 0, token]
        self._run("busctl", "--user", "emit", "/org/freedesktop/Notifications", *signal)

    def close(self):
        for process in reversed(self._started):
            process.kill()
            process.wait()
        self._keyring.close()
        self._system.close()
        self._log.close()

    def _start(self, *command):
        streams = {"stdin": subprocess.DEVNULL, "stdout": self._log, "stderr": self._log}
        self._started.append(subprocess.Popen(command, env=self._env, cwd=os.sep, **streams))

    def _run(self, *command):
        words = list(map(str, command))
        return subprocess.check_output(
            words, env=self._env, text=True, stderr=self._log, timeout=DEADLINE + 5
        )

    def _eval(self, code):
        call = ["call", "org.gnome.Shell", "/org/gnome/Shell", "org.gnome.Shell", "Eval", "s", code]
        try:
            worked, result = json.loads(self._run("busctl", "--user", "--json=short", *call))[
                "data"
            ]
        except subprocess.CalledProcessError as failure:
            return failure
        return json.loads(result or "null") if worked else RuntimeError(result)
