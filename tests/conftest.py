"""The fixtures that every end-to-end test starts from."""

import shutil

import pytest

pytest.register_assert_rewrite("rig")

from rig.home import Home  # noqa: E402
from rig.keyring import Keyring  # noqa: E402
from rig.remote import browser, issuer, serve_web, web  # noqa: E402, F401
from rig.tools import FULL_MAIL, MAIL  # noqa: E402


@pytest.fixture
def home():
    """A fresh home in which nothing runs yet."""
    home = Home()
    yield home
    print(home.logs())
    home.close()


@pytest.fixture
def gate(home):
    """The same home, with `askfirst serve` running."""
    home.serve()
    return home


@pytest.fixture
def server(home):
    """A mock mail server that can read and draft."""
    return home.mock(MAIL)


@pytest.fixture
def full_server(home):
    """A mock mail server that can also send and delete."""
    return home.mock(FULL_MAIL)


@pytest.fixture
def person(home):
    return home.person


@pytest.fixture
def bus():
    """A session bus of the test's own, whose keyring has not been started."""
    if not shutil.which("gnome-keyring-daemon"):
        pytest.skip("needs GNOME Keyring")
    keyring = Keyring()
    yield keyring
    keyring.close()


@pytest.fixture
def keyring(bus, home):
    """A running, unlocked Secret Service, which the home uses in place of a file."""
    bus.start()
    del home.env["ASKFIRST_STORE"]
    home.env["DBUS_SESSION_BUS_ADDRESS"] = bus.address
    return bus
