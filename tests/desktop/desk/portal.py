"""The settings portal, through which GNOME and KDE tell apps of dark mode."""

import contextlib
import threading

from jeepney import (
    DBusAddress,
    HeaderFields,
    MessageType,
    message_bus,
    new_error,
    new_method_return,
    new_signal,
)
from jeepney.io.threading import ReceiveStopped, open_dbus_connection

from rig.waiting import DEADLINE

SETTINGS = DBusAddress(
    "/org/freedesktop/portal/desktop", interface="org.freedesktop.portal.Settings"
)
COLOR_SCHEME = ("org.freedesktop.appearance", "color-scheme")
NO_PREFERENCE, DARK, LIGHT = 0, 1, 2


class Portal:
    """Knows the colour scheme and nothing else."""

    def __init__(self, scheme: int) -> None:
        self._scheme = scheme
        self._bus = open_dbus_connection()
        self._named = threading.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()
        self._bus.send(message_bus.RequestName("org.freedesktop.portal.Desktop"))
        assert self._named.wait(DEADLINE)

    def change(self, scheme: int) -> None:
        self._scheme = scheme
        self._bus.send(
            new_signal(SETTINGS, "SettingChanged", "ssv", (*COLOR_SCHEME, ("u", scheme)))
        )

    def close(self) -> None:
        self._bus.interrupt()
        self._thread.join()
        self._bus.close()

    def _serve(self) -> None:
        with contextlib.suppress(ReceiveStopped):
            while True:
                message = self._bus.receive()
                member = message.header.fields.get(HeaderFields.member)
                if message.header.message_type == MessageType.method_return:
                    self._named.set()
                elif member == "Read" and message.body == COLOR_SCHEME:
                    self._bus.send(new_method_return(message, "v", (("v", ("u", self._scheme)),)))
                elif message.header.message_type == MessageType.method_call:
                    self._bus.send(new_error(message, "org.freedesktop.DBus.Error.UnknownMethod"))
