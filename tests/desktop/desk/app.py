"""The tray app, running in a test's home on the session's desktop and keyring."""

import contextlib
import os

import psutil

from desk import tray
from desk.driver import Driver
from desk.window import Window, await_window
from rig.home import TRAY
from rig.remote import free_port

DESKTOP = ["DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "NO_AT_BRIDGE"]


class App:
    def __init__(self, home):
        self._home = home
        self._driver = None
        home.env |= {name: os.environ[name] for name in DESKTOP if name in os.environ}
        del home.env["ASKFIRST_STORE"]

    def automation(self):
        """The variables that let WebDriver into the next app that starts."""
        self.close()
        self._port = free_port()
        return {
            "TAURI_WEBVIEW_AUTOMATION": "true",
            "WEBKIT_INSPECTOR_SERVER": f"127.0.0.1:{self._port}",
        }

    def start(self, *flags, env=None):
        self.process = self._home.start_gate([str(TRAY), *flags], self.automation() | (env or {}))
        tray.wait("Quit")
        return self

    def window(self, title="approval"):
        """Waits for the window called "Askfirst: TITLE", or with no title the home window."""
        await_window(title)
        self._driver = self._driver or Driver(self._home, self._port)
        return Window(self._driver, title).ready()

    def webviews(self):
        found = []
        for child in psutil.Process(self.process.pid).children(recursive=True):
            with contextlib.suppress(psutil.NoSuchProcess):
                found += [child] if "WebKitWebProc" in child.name() else []
        return found

    def close(self):
        if self._driver:
            self._driver.close()
            self._driver = None
