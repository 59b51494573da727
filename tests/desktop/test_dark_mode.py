"""Dark mode as the settings portal tells it. test_views.py has the GTK theme."""

import contextlib

from desk import portal
from desk.main_window import MainWindow

from rig.waiting import until


def test_a_window_follows_the_portals_dark_mode_at_once(idle_app):
    with contextlib.closing(portal.Portal(portal.DARK)) as desktop:
        window = MainWindow.open(idle_app.start())
        assert window.is_dark
        for scheme, dark in [
            (portal.LIGHT, False),
            (portal.DARK, True),
            (portal.NO_PREFERENCE, False),
        ]:
            desktop.change(scheme)
            until(lambda dark=dark: window.is_dark == dark, f"the window to follow scheme {scheme}")
