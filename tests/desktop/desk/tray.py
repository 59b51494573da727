"""The tray menu, as the panel gets it.

The app edits the menu item by item, so a reading can lack what is about to be put back. Wait for
what should be there, never for something to go, unless nothing else is changing.
"""

from desk.commands import run, succeeds
from rig.waiting import until


def menu():
    """Its labels, a submenu's indented. Empty while the app has no icon."""
    return run("tray-menu", check=False).splitlines()


def wait(text):
    """Waits for a label that contains the text."""
    until(lambda: text in "\n".join(menu()), f"{text!r} in the tray menu")


def wait_gone(text):
    until(lambda: (rows := menu()) and text not in "\n".join(rows), f"{text!r} to leave the menu")


def click(text):
    """An item that is replaced between the reading and the click refuses it, and is read again."""
    until(lambda: succeeds("tray-menu", text), f"{text!r} in the tray menu to take a click")
