"""The tour, from its offer to its end."""

from desk import tray
from desk.window import on_screen

from rig.waiting import until


def test_the_tour_asks_real_questions_and_leaves_nothing_behind(home, app, notes):
    home.quit()
    app.start("--offer-tour")
    notes.click("Try it")
    window = app.window("tour")
    window.wait("A new server").click("Next")
    notes.click("Approve for this server")
    window.wait("holds 1 draft").click("Next")
    notes.wait("delete_draft")
    notes.click("Deny")
    window.wait("Remember an approval")
    notes.click("Always this tool")
    window.wait("Take it back").click("Next")
    notes.click("Approve for this server")
    window.wait("Overnight").click("Next")
    notes.wait("Your refund")
    notes.click("Deny")
    window.wait("Nothing was sent").click("Next")
    notes.wait("Monday")
    window.wait("Approve an address").click("Open the question")
    app.window().click("Always").click("Approve to this address")
    window.wait("holds 2 messages")
    notes.wait("search_mail")
    notes.click("Always allow reading")
    assert "first appeared in what was read from mail" in notes.wait("stranger.example").body
    notes.click("Deny")
    window.wait("The stranger got nothing").click("Next")
    window.wait("That is Askfirst").click("Done")
    window.wait_closed()
    until(lambda: not home.profile_file("tour").exists(), "the tour's profile to go")
    tray.wait_gone("Profile: tour")


def test_closing_its_window_ends_the_tour_and_its_question(home, app, notes):
    tray.click("Try it")
    window = app.window("tour")
    window.wait("A new server").click("Next")
    notes.wait("create_draft")
    window.wait("The first call waits").click("Open the question")
    app.window().wait("create_draft")
    window.click("End the tour")
    until(lambda: not on_screen("^Askfirst"), "both windows to close")
    notes.wait_gone("create_draft")
    until(lambda: not home.profile_file("tour").exists(), "the tour's profile to go")
