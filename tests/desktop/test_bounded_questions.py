"""Questions about targets, on the notification and in the window."""

import datetime

import pytest

from rig import real
from rig.profiles import profile
from rig.tools import FULL_MAIL
from rig.waiting import until

OFFICE = "office@acme.example"
STRANGER = "info@other.example"


@pytest.fixture
def mail(app, home):
    return home.mock(FULL_MAIL)


def send(host, to, **more):
    return host.start_call("send_message", {"to": to, "subject": "Offer", "body": "A\nB", **more})


def review(app, notes, about):
    notes.wait(about)
    notes.click_body()
    return app.window().wait(about)


def test_the_lasting_button_approves_the_address_that_is_named_and_no_other(notes, host):
    call = send(host, OFFICE)
    assert notes.wait(OFFICE).buttons == ["Approve once", "Always to this address", "Deny"]
    notes.click("Always to this address")
    assert call.reply().ok and send(host, OFFICE).reply().ok

    call = send(host, OFFICE, bcc=[STRANGER])
    asked = notes.wait(STRANGER)
    assert asked.title == "test-host wants to mail"
    assert asked.body.startswith(f"{OFFICE} and {STRANGER} (new)\n") and "U+000A" not in asked.body
    notes.click("Deny")
    assert call.reply().refused


def test_a_thousand_recipients_get_no_approving_button_and_are_all_in_the_window(app, notes, host):
    people = [f"person{number}@acme.example" for number in range(1000)]
    send(host, people)
    assert notes.wait("998 more").buttons == ["Review", "Deny"]
    notes.click("Review")
    shown = app.window().wait("Who (1000)").script("return document.querySelector('dl').innerText")
    assert [person for person in people if person not in shown] == []


def test_the_person_picks_how_far_and_how_long(home, app, notes, host):
    call = send(host, OFFICE)
    window = review(app, notes, OFFICE).wait("will wait")
    window.click("Anyone at acme.example").click("Today").wait("until midnight")
    window.click("Approve to anyone")
    assert call.reply().ok and send(host, "sales@acme.example").reply().ok
    [grant] = home.json("grants")
    end = datetime.datetime.fromisoformat(grant["expires"]).astimezone()
    assert (grant["targets"][0]["value"], end.hour, end.minute) == ("*@acme.example", 0, 0)


def test_deny_and_say_why_gives_the_model_the_words(app, notes, host):
    call = send(host, STRANGER)
    window = review(app, notes, STRANGER).click("Deny and say why").click("What should")
    window.type("n", "o", "p", "e")
    window.click("Deny")
    assert call.reply().refused and b"nope" in host.received


def test_a_late_approval_says_that_nothing_ran_and_serves_the_next_try(home, notes, mail):
    home.write_profile(profile(ask_timeout=1))
    host = home.connect(mail)
    assert send(host, OFFICE).reply().refused
    assert "It did not run" in notes.wait("Too late").body
    notes.click("Approve once")
    notes.wait("has not run yet")
    assert mail.ran == [] and send(host, OFFICE).reply().ok


def test_deny_all_ends_a_burst(notes, host, mail):
    calls = [send(host, f"person{number}@other.example") for number in range(6)]
    notes.wait("6 questions")
    notes.click("Deny all")
    assert all(call.reply().refused for call in calls) and mail.ran == []


def test_a_new_servers_notification_allows_reading_ahead(home, notes, mail, person):
    host = home.connect(mail)
    notes.click("Always allow reading")
    until(lambda: home.json("grants"), "the grant")
    assert host.call("search_messages").ok and person.is_asked(host, "create_draft")


def test_a_change_to_a_file_is_shown_against_the_file_as_it_is(home, app, notes):
    note = home.work / "note.txt"
    note.write_text("kept\nold line\n")
    host = home.connect(real.filesystem(home.work), server="files")
    notes.wait("New server")
    notes.dismiss_all()
    host.start_call("write_file", {"path": str(note), "content": "kept\nnew line\n"})
    window = review(app, notes, "note.txt").wait("Changes this file")
    marked = "return [...document.querySelectorAll('.line[data-tone]')].map((it) => it.innerText)"
    assert [line.split() for line in window.script(marked)] == [
        ["−", "old", "line"],
        ["+", "new", "line"],
    ]
