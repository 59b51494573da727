"""One of the app's windows, driven through WebDriver and, for real input, through X."""

import json
import socket
import urllib.error
import urllib.request

from desk.commands import run
from rig.waiting import DEADLINE, until

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
# A proxy named in the environment has no business with the loopback.
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def on_screen(title):
    """The X ids of the visible windows whose title matches this pattern."""
    return run("xdotool", "search", "--onlyvisible", "--name", title, check=False).split()


class Driver:
    """A WebDriver session with an app that is already running, and has a window open."""

    def __init__(self, home, app_port):
        port = free_port()
        command = ["WebKitWebDriver", f"--port={port}", f"--target=127.0.0.1:{app_port}"]
        self.process = home.spawn(command)
        self._url = f"http://127.0.0.1:{port}/session"
        until(lambda: is_listening(port), "WebDriver to start")
        self._url += "/" + self.send("", {"capabilities": {}})["sessionId"]

    def send(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        try:
            with OPENER.open(self._url + path, data, DEADLINE) as reply:
                return json.load(reply)["value"]
        except urllib.error.HTTPError as error:
            raise AssertionError(f"WebDriver, {path}: {error.read().decode()}") from None

    def close(self):
        self.process.terminate()
        self.process.wait()


class Window:
    def __init__(self, driver, title):
        self._driver = driver
        self._title = title
        [self.x_id] = on_screen(title)
        driver.send("/window", {"handle": driver.send("/window/handles")[-1]})

    def script(self, body, *arguments):
        """Runs the body of a function in the page, and awaits what it returns."""
        return self._driver.send("/execute/sync", {"script": body, "args": list(arguments)})

    @property
    def text(self):
        return self.script("return document.body.innerText")

    def wait(self, text):
        until(lambda: text in self.text, f"{text!r} in the window")
        return self.ready()

    def ready(self):
        """Waits until the input guard has passed."""
        ready = "return document.querySelector('[data-ready=true]') !== null"
        until(lambda: self.script(ready), "the window to take input")
        return self

    def find(self, label, within=""):
        """The button or label that starts with this text, in the card that has `within`."""
        card = f"//article[.//h2[normalize-space()='{within}']]" if within else ""
        path = f"{card}//*[self::button or self::label][starts-with(normalize-space(), '{label}')]"
        return self._driver.send("/element", {"using": "xpath", "value": path})

    def click(self, label, within=""):
        """Clicks with the X pointer, which unlike WebDriver's may close the window."""
        self.ready()
        run("xdotool", *self.point_at(label, within), "click", 1)

    def point_at(self, label, within=""):
        """The xdotool command that moves the pointer there."""
        centre = """
            arguments[0].scrollIntoView({block: 'nearest'});
            const box = arguments[0].getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
        """
        return ["mousemove", "--window", self.x_id, *self.script(centre, self.find(label, within))]

    def focus(self, label):
        self.script("arguments[0].focus()", self.find(label))

    def press(self, *keys):
        self.ready()
        run("xdotool", "windowactivate", "--sync", self.x_id, "key", *keys)

    def invoke(self, command, **arguments):
        """Calls the app as the page would, and returns the failure's words, or None."""
        call = """return window.__TAURI_INTERNALS__.invoke(...arguments)
            .then(() => null, (error) => String(error.message ?? error))"""
        return self.script(call, command, arguments)

    def wait_closed(self):
        until(lambda: not on_screen(self._title), "the window to close")
