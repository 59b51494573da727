"""The main window: its views, its fields and its dialogs."""

from desk import tray
from desk.commands import run
from desk.window import Window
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

    def go(self, view):
        self.click(view)
        until(lambda: self.heading == view, f"the view {view}")
        return self

    @property
    def heading(self):
        return self.script("return document.querySelector('h1').innerText")

    @property
    def has_dialog(self):
        return self.script("return document.querySelector('dialog') !== null")

    def choose(self, label, within=""):
        """Clicks what has exactly this text: in the dialog if one is up, else in the card."""
        find = """
            const [label, within] = arguments, says = (it, text) => it?.textContent.trim() === text;
            const cards = [...document.querySelectorAll('article')];
            const scope = document.querySelector('dialog')
                ?? (within ? cards.find((it) => says(it.querySelector('h2'), within)) : document);
            const found = [...scope?.querySelectorAll('button, label') ?? []]
                .find((it) => says(it, label) && it.ariaDisabled !== 'true');
            found?.scrollIntoView({block: 'nearest'});
            const box = found?.getBoundingClientRect();
            return box && [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
        """
        self.ready()
        point = until(lambda: self.script(find, label, within), f"{label!r} to be there")
        run("xdotool", "mousemove", "--window", self.x_id, *point, "click", 1)
        return self

    def confirm(self, label):
        until(lambda: self.has_dialog, "a dialog")
        self.choose(label)
        until(lambda: not self.has_dialog, "the dialog to close")
        return self

    def fill(self, label, text):
        until(lambda: label in self.script("return document.body.textContent"), label)
        enter = """
            const box = arguments[0].control;
            box.value = arguments[1];
            box.dispatchEvent(new Event('input', {bubbles: true}));
        """
        self.script(enter, self.find(label), text)
        return self

    def give_file(self, label, text):
        """Stands in for the system's file dialog."""
        give = """
            const input = document.querySelector(`input[aria-label="${arguments[0]}"]`);
            const files = new DataTransfer();
            files.items.add(new File([arguments[1]], 'chosen'));
            input.files = files.files;
            input.dispatchEvent(new Event('change', {bubbles: true}));
        """
        self.script(give, label, text)
        return self

    def assert_accessible(self):
        """Fails on anything that axe-core calls serious or critical."""
        self.ready()
        if not self.script("return 'axe' in window"):
            self.script(AXE.read_text())
        check = """
            const fades = document.getAnimations().filter((it) => it instanceof CSSTransition);
            return Promise.allSettled(fades.map((it) => it.finished))
                .then(() => axe.run())
                .then(({passes, violations}) => [passes.length, violations
                    .filter(({impact}) => impact === 'serious' || impact === 'critical')
                    .map(({id, nodes}) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)]);
        """
        passed, findings = self.script(check)
        assert passed > 10 and findings == []
