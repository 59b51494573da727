"""The notifications that are up, learnt by watching the session's bus."""

import json
import subprocess
import threading
from dataclasses import dataclass

from desk.commands import run
from rig.waiting import until

SERVICE = "org.freedesktop.Notifications"
PATH = "/org/freedesktop/Notifications"


@dataclass
class Notification:
    id: int
    poster: str
    title: str
    body: str
    keys: dict
    hints: dict

    @property
    def buttons(self):
        return [label for label, key in self.keys.items() if key != "default"]


class Notifications:
    def __init__(self):
        self.posted = []
        self._up = {}
        self._watching = False
        command = ["busctl", "--user", "--json=short", "monitor", SERVICE]
        self._monitor = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        threading.Thread(target=self._read, daemon=True).start()
        until(lambda: run("dunstctl", "count") and self._watching, "the monitor of the bus")

    @property
    def up(self):
        return list(self._up.copy().values())

    def wait(self, text):
        def find():
            return next((note for note in self.up if text in note.title + note.body), None)

        return until(find, f"a notification about {text!r}")

    def wait_gone(self, text):
        def gone():
            return all(text not in note.title + note.body for note in self.up)

        until(gone, f"the notification about {text!r} to go")

    def click(self, label):
        """Returns when the notification has gone, so that the next click cannot mean this one."""

        def offering():
            return {note.id for note in self.up if label in note.buttons}

        offered = until(offering, f"a button {label!r}")
        run("click-notification", label)
        until(lambda: offered - offering(), f"the click on {label!r} to close its notification")

    def click_body(self):
        """Clicks the topmost notification with the pointer."""
        popup = run("xdotool", "search", "--sync", "--onlyvisible", "--class", "Dunst").split()[0]
        run("xdotool", "mousemove", "--window", popup, 100, 20, "click", 1)

    def dismiss_all(self):
        """Closes those that are up. Wait first for each that should be among them."""
        shown = set(self._up.copy())
        run("dunstctl", "close-all")
        until(lambda: shown.isdisjoint(self._up.copy()), "the notifications to close")

    def lose(self, note):
        """Takes it down as another program may, and not as the person does."""
        run("busctl", "--user", "call", SERVICE, PATH, SERVICE, "CloseNotification", "u", note.id)

    def stop_service(self):
        run("notification-service", "stop")
        self._up.clear()

    def start_service(self):
        run("notification-service", "start")

    def forge_click(self, note, label):
        """Sends the signal of a click from a program that is not the notification service."""
        for to in ([], [f"--destination={note.poster}"]):
            signal = [PATH, SERVICE, "ActionInvoked", "us", note.id, note.keys[label]]
            run("busctl", "--user", *to, "emit", *signal)

    def close(self):
        self._monitor.terminate()
        self._monitor.wait()
        self.start_service()
        run("dunstctl", "close-all")

    def _read(self):
        calls = {}
        for line in self._monitor.stdout:
            message = json.loads(line)
            data = message.get("payload", {}).get("data")
            self._watching = True
            if message.get("member") == "Notify":
                calls[message["sender"], message["cookie"]] = data
            elif call := calls.pop((message.get("destination"), message.get("reply_cookie")), None):
                _, replaces, _, title, body, actions, hints, _ = call
                keys = dict(zip(actions[1::2], actions[::2], strict=True))
                hints = {name: hint["data"] for name, hint in hints.items()}
                note = Notification(data[0], message["destination"], title, body, keys, hints)
                if not replaces:
                    self.posted.append(note)
                # Last, so that whoever waits for it finds it among the posted.
                self._up[note.id] = note
            elif message.get("member") == "NotificationClosed":
                self._up.pop(data[0], None)
