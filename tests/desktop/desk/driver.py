"""A WebDriver session with an app that is already running."""

import json
import socket
import urllib.error
import urllib.request
from typing import Any

from rig.home import Home
from rig.remote import free_port
from rig.waiting import DEADLINE, until

# A proxy named in the environment has no business with the loopback.
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))
# A page that closes never answers. One that is only slow is asked again.
GLANCE_SECONDS = 2


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Driver:
    """The app must have a window open when the session starts."""

    def __init__(self, home: Home, app_port: int) -> None:
        port = free_port()
        command = ["WebKitWebDriver", f"--port={port}", f"--target=127.0.0.1:{app_port}"]
        self._process = home.spawn(command)
        self._url = f"http://127.0.0.1:{port}/session"
        self._current: str | None = None
        until(lambda: is_listening(port), "WebDriver to start")
        self._url += "/" + self._send("", {"capabilities": {}})["sessionId"]

    def script(self, handle: str, body: str, *arguments: Any, seconds: int = DEADLINE) -> Any:
        """Runs the body of a function in a window's page, and awaits what it returns."""
        if handle != self._current:
            self._current = None
            self._send("/window", {"handle": handle}, seconds)
            self._current = handle
        return self._send("/execute/sync", {"script": body, "args": list(arguments)}, seconds)

    def glance(self, handle: str, body: str) -> Any:
        """The same for a page that may be closing or loading, which gives None."""
        try:
            return self.script(handle, body, seconds=GLANCE_SECONDS)
        except (AssertionError, TimeoutError):
            return None

    def handle_of(self, page: str) -> str | None:
        """The window that shows this kind of page. WebDriver lists them in no fixed order."""
        kind = """return window.__TAURI_INTERNALS__.invoke('next_scene', {seen: null})
            .then((scene) => scene.page.page)"""
        return next(
            (it for it in self._send("/window/handles") if self.glance(it, kind) == page), None
        )

    def close(self) -> None:
        self._process.terminate()
        self._process.wait()

    def _send(self, path: str, body: Any = None, seconds: int = DEADLINE) -> Any:
        data = None if body is None else json.dumps(body).encode()
        try:
            with OPENER.open(self._url + path, data, seconds) as reply:
                return json.load(reply)["value"]
        except urllib.error.HTTPError as error:
            raise AssertionError(f"WebDriver, {path}: {error.read().decode()}") from None
