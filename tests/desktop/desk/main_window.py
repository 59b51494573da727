"""The main window: its views, its fields and its dialogs."""

import re

from desk import tray
from desk.commands import run
from desk.window import Window, on_screen
from rig.home import PROJECT
from rig.waiting import until

AXE = PROJECT / "ui/node_modules/axe-core/axe.min.js"


class MainWindow:
    def __init__(self, window: Window):
        self._window = window

    @classmethod
    def open(cls, app, view=None):
        tray.click("Open Askfirst")
        window = cls(app.window(None))
        return window.go(view) if view else window

    def __getattr__(self, name):
        return getattr(self._window, name)

    def wait(self, text):
        self._window.wait(text)
        return self

    def wait_gone(self, text):
        until(lambda: text not in self.text, f"{text!r} to leave the window")
        return self

    def go(self, view):
        self.click(view)
        until(lambda: self.heading == view, f"the view {view}")
        return self

    def server(self, name):
        """Opens a server's page from the list."""
        self.go("Servers").click(name)
        until(lambda: self.heading == name, f"the page of {name}")
        return self

    @property
    def heading(self):
        return self.script("return document.querySelector('h1')?.innerText")

    @property
    def is_dark(self):
        """By the colour that the page is drawn in."""
        colour = self.script("return getComputedStyle(document.body).backgroundColor")
        return max(map(int, re.findall(r"\d+", colour))) < 128

    @property
    def has_dialog(self):
        return self.script("return document.querySelector('dialog') !== null")

    def choose(self, label, within=""):
        """Clicks what has exactly this text: in the dialog if one is up, else in the card."""
        self._window.click(label, within, exact=True)
        return self

    def confirm(self, label):
        until(lambda: self.has_dialog, "a dialog")
        self.choose(label)
        until(lambda: not self.has_dialog, "the dialog to close")
        return self

    def fill(self, label, text):
        """Types into a field, or picks the option with this value."""
        enter = """
            const box = desk.find({label: arguments[0]})?.control;
            if (!box) return false;
            box.value = arguments[1];
            for (const name of ['input', 'change'])
                box.dispatchEvent(new Event(name, {bubbles: true}));
            return box.value === arguments[1];
        """
        until(lambda: self.script(enter, label, text), f"the field {label!r}")
        return self

    def give_file(self, label, text, encoding="utf-8"):
        """Stands in for the system's file dialog."""
        give = """
            const input = document.querySelector(`input[aria-label="${arguments[0]}"]`);
            if (input?.previousElementSibling.ariaDisabled !== 'false') return false;
            const files = new DataTransfer();
            files.items.add(new File([new Uint8Array(arguments[1])], 'chosen'));
            input.files = files.files;
            input.dispatchEvent(new Event('change', {bubbles: true}));
            return true;
        """
        content = list(text.encode(encoding))
        until(lambda: self.script(give, label, content), f"{label!r} to take a file")
        return self

    def give_folder(self, label, folder):
        """Presses a button, and chooses the folder in the system's dialog that it opens."""
        self.choose(label)
        [dialog] = until(lambda: on_screen("^Choose a folder$"), "the folder dialog")
        run("xdotool", "windowactivate", "--sync", dialog, "key", "ctrl+l")
        run("xdotool", "type", f"{folder}/")
        run("xdotool", "key", "Return")
        until(lambda: not on_screen("^Choose a folder$"), "the folder dialog to close")
        return self

    def assert_accessible(self):
        """Fails on anything that axe-core calls serious or critical."""
        self.wait_gone("Loading…").ready()
        if not self.script("return 'axe' in window"):
            self.script(AXE.read_text())
        check = """
            return axe.run()
                .then(({passes, violations}) => [passes.length, violations
                    .filter(({impact}) => impact === 'serious' || impact === 'critical')
                    .map(({id, nodes}) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)]);
        """
        passed, findings = self.script(check)
        assert passed > 10 and findings == []
