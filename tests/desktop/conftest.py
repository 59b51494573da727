"""Fixtures for the tests that need scripts/desktop-session."""

import os

import pytest

pytest.register_assert_rewrite("desk")

from desk.app import App  # noqa: E402
from desk.commands import run  # noqa: E402
from desk.notifications import Notifications  # noqa: E402


@pytest.fixture
def notes():
    # These tests click and type, which must never happen on a desktop that someone is using.
    if "DESKTOP_SESSION_DIR" not in os.environ:
        pytest.skip("run it with scripts/desktop-session")
    # The panel's tray can crash when an app is killed, which must not fail the tests after it.
    run("tray-service", "start")
    notes = Notifications()
    yield notes
    notes.close()


@pytest.fixture
def app(notes, home):
    """The tray app, running as the home's gate."""
    app = App(home)
    yield app.start()
    app.close()


@pytest.fixture
def mail(app, home):
    """A mock mail server."""
    return home.mock()


@pytest.fixture
def host(mail, home):
    """A host that is connected to it."""
    return home.connect(mail)
