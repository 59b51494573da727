"""The tray app, running in a test's home on the session's desktop and keyring."""

import os

import psutil

from desk import tray
from desk.window import Driver, Window, free_port, on_screen
from rig.home import TRAY
from rig.waiting import until

DESKTOP = ["DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "NO_AT_BRIDGE"]


class App:
    def __init__(self, home):
        self._home = home
        self._driver = None
        home.env |= {name: os.environ[name] for name in DESKTOP if name in os.environ}
        del home.env["ASKFIRST_STORE"]

    def start(self, *flags, env=None):
        self.close()
        self._port = free_port()
        automation = {
            "TAURI_WEBVIEW_AUTOMATION": "true",
            "WEBKIT_INSPECTOR_SERVER": f"127.0.0.1:{self._port}",
        }
        self.process = self._home.start_gate([str(TRAY), *flags], automation | (env or {}))
        tray.wait("Quit")
        return self

    def window(self, title="approval"):
        """Waits for the window called "Askfirst: TITLE", or with no title the home window."""
        pattern = f"^Askfirst: {title}$" if title else "^Askfirst$"
        until(lambda: on_screen(pattern), f"the window {pattern}")
        self._driver = self._driver or Driver(self._home, self._port)
        return Window(self._driver, pattern).ready()

    def webviews(self):
        children = psutil.Process(self.process.pid).children(recursive=True)
        return [child for child in children if "WebKitWebProc" in child.name()]

    def close(self):
        if self._driver:
            self._driver.close()
            self._driver = None
