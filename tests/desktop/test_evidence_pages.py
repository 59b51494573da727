"""The trust card and the catalog, in the main window."""

import json

from desk.main_window import MainWindow


def test_the_trust_card_runs_a_check_that_calls_nothing(app, home, mail, host):
    window = MainWindow.open(app, "Servers").wait("mail")
    window.click("mail")
    window.wait("create_draft").choose("Trust card").wait("Your notes").assert_accessible()
    window.choose("Check").wait("Check again")
    assert "pass" in json.dumps(home.json("review", "mail")[0]["check"])
    assert mail.ran == []


def test_the_catalog_shows_an_entrys_card_before_anything_is_added(app, home, host):
    window = MainWindow.open(app, "Servers").wait("mail")
    window.choose("Catalog").wait("own makers").assert_accessible()
    window.choose("View").wait("What it is and does").wait("Add and pick tools")
    window.assert_accessible()
    assert [server["name"] for server in home.json("list")] == ["mail"]
