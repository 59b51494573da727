"""One of the app's windows, driven through WebDriver and, for real input, through X."""

from pathlib import Path

from desk.commands import run
from rig.waiting import until

HELPERS = "if (window.desk) return;\n" + Path(__file__).with_name("page.js").read_text()
PAGES = {
    None: "home",
    "approval": "question",
    "command": "command",
    "edited rules": "rule_edit",
    "review changes": "changes",
    "sign in": "sign_in",
    "tour": "tour",
}


def on_screen(title):
    """The X ids of the visible windows whose title matches this pattern."""
    return run("xdotool", "search", "--onlyvisible", "--name", title, check=False).split()


def await_window(title):
    """The X id of the window called "Askfirst: TITLE", or with no title of the main window."""
    pattern = f"^Askfirst: {title}$" if title else "^Askfirst$"
    return until(lambda: len(ids := on_screen(pattern)) == 1 and ids[0], f"the window {pattern}")


class Window:
    def __init__(self, driver, title):
        self._driver = driver
        self.x_id = await_window(title)
        self._handle = until(lambda: driver.handle_of(PAGES[title]), "WebDriver to see the window")
        self.script(HELPERS)

    def script(self, body, *arguments):
        """Runs the body of a function in the page, and awaits what it returns."""
        return self._driver.script(self._handle, body, *arguments)

    @property
    def text(self):
        return self.script("return document.body.innerText")

    @property
    def is_open(self):
        return self.x_id in on_screen("^Askfirst")

    def wait(self, text):
        try:
            until(lambda: text in self.text, f"{text!r} in the window")
        except AssertionError as failure:
            raise AssertionError(f"{failure}, which says: {self.text}") from None
        return self.ready()

    def ready(self):
        """Waits until the input guard has passed."""
        ready = "return document.querySelector('[data-ready=true]') !== null"
        until(lambda: self.script(ready), "the window to take input")
        return self

    def has(self, label):
        """Whether there is a button or label that starts with this text."""
        return self.script("return Boolean(desk.find(arguments[0]))", {"label": label})

    def click(self, label, within="", exact=False):
        """Clicks with the X pointer, and returns when the control has had the click.

        The page may move, or the guard start again, between the aim and the click. Such a click
        does nothing, and is made again.
        """
        wanted = {"label": label, "within": within, "exact": exact}

        def outcome():
            seen = self._driver.glance(self._handle, "return desk.outcome()")
            return seen or (not self.is_open and "hit")

        def hits():
            if not (point := self.script("return desk.aim(arguments[0])", wanted)):
                return False
            run("xdotool", "mousemove", "--window", self.x_id, *point, "click", 1)
            return until(outcome, f"the click on {label!r} to arrive") == "hit"

        until(hits, f"{label!r} to take a click")
        return self

    def point_at(self, label):
        """The xdotool command that moves the pointer there."""
        point = self.script("return desk.centre(desk.find(arguments[0]))", {"label": label})
        return ["mousemove", "--window", self.x_id, *point]

    def focus(self, label):
        self.script("desk.find(arguments[0]).focus()", {"label": label})

    def press(self, *keys):
        """Presses keys, and does not wait for them to arrive, as they may close the window."""
        run("xdotool", "windowactivate", "--sync", self.x_id)
        # The window manager calls a window active before its program has taken the keyboard.
        until(lambda: self.script("return document.hasFocus()"), "the page to have the keyboard")
        self.ready()
        run("xdotool", "key", *keys)

    def type(self, *keys):
        """Presses single keys, and returns when the page has had them all."""
        self.script("window.keys = 0; onkeyup = () => keys++")
        self.press(*keys)
        until(lambda: self.script("return keys") == len(keys), "the keys to arrive")

    def invoke(self, command, **arguments):
        """Calls the app as the page would, and returns the failure's words, or None."""
        call = """return window.__TAURI_INTERNALS__.invoke(...arguments)
            .then(() => null, (error) => String(error.message ?? error))"""
        return self.script(call, command, arguments)

    def wait_closed(self):
        until(lambda: not self.is_open, "the window to close")
