"""Fixtures for the tests that need scripts/desktop-session."""

import os

import pytest

pytest.register_assert_rewrite("desk")

from desk import tray  # noqa: E402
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
def idle_app(notes, home):
    """The tray app, for a test that has something to arrange before it starts."""
    app = App(home)
    yield app
    app.close()


@pytest.fixture
def app(idle_app):
    """The tray app, running as the home's gate."""
    return idle_app.start()


@pytest.fixture
def mail(app, home):
    """A mock mail server."""
    return home.mock()


@pytest.fixture
def host(mail, home, notes):
    """A host that is connected to it. The news of the new server has come and gone."""
    host = home.connect(mail)
    notes.wait("New server")
    notes.dismiss_all()
    return host


@pytest.fixture
def approved(notes, host):
    """The same host, with create_draft acknowledged and approved."""
    call = host.start_call("create_draft")
    notes.click("Always this tool")
    assert call.reply().ok
    tray.wait("Revoke create_draft")
    return host
