"""The tray menu, as the panel gets it."""

from desk.commands import run
from rig.waiting import until


def menu():
    """Its labels, a submenu's indented. Empty while the app has no icon."""
    return run("tray-menu", check=False).splitlines()


def wait(text):
    """Waits for a label that contains the text, and returns the whole menu."""
    return until(lambda: text in "\n".join(rows := menu()) and rows, f"{text!r} in the tray menu")


def wait_gone(text):
    until(lambda: (rows := menu()) and text not in "\n".join(rows), f"{text!r} to leave the menu")


def click(text):
    wait(text)
    run("tray-menu", text)
