"""Today and Approvals: from what was done to what allowed it, and ending that."""

import pytest
from desk import tray
from desk.main_window import MainWindow

from rig.profiles import profile
from rig.tools import FULL_MAIL
from rig.waiting import until

OFFICE, SALES, STRANGER = "office@acme.example", "sales@acme.example", "info@other.example"


@pytest.fixture
def mail(app, home):
    return home.mock(FULL_MAIL)


def send(host, to):
    return host.start_call("send_message", {"to": to})


def named(home):
    return [target["value"] for grant in home.json("grants") for target in grant["targets"]]


def test_a_line_of_the_day_leads_to_its_approval_which_is_revoked_and_put_back(
    app, home, notes, host, person
):
    call = send(host, [OFFICE, SALES])
    notes.click("Always to these addresses")
    assert call.reply().ok and send(host, SALES).reply().ok
    assert person.is_asked(host, "send_message", {"to": STRANGER})
    window = MainWindow.open(app).wait("You stopped 1.")
    window.click("Sent 2 mails, to 2 addresses.").wait(f"{OFFICE} and 1 more")
    assert STRANGER not in window.text
    window.script("document.querySelector('.entry button').click()")
    window.wait("Allowed by").wait("Used twice").assert_accessible()

    window.choose("Revoke").wait("The approval that allowed it has ended")
    assert home.json("grants") == []
    look = "return window.__TAURI_INTERNALS__.invoke('ask', {request: {get_approvals: {}}})"
    undo = {"undo_revocation": {"id": window.script(look)["undo"]["id"]}}
    assert "nothing was done" in window.invoke("ask", request=undo)
    window.choose("Undo…").wait(f"send_message for {OFFICE}").confirm("Put them back")
    assert send(host, OFFICE).reply().ok

    window.choose(SALES).wait(f"Only for {SALES}").wait("mail › send_message")
    assert window.heading == "Activity" and STRANGER not in window.text
    window.choose("Show the rest too").wait(STRANGER).choose("Changes").wait_gone(STRANGER)
    window.fill("When", "Yesterday").wait("No row matches")
    window.go("Today").choose("Earlier").wait("Nothing on this day")

    window.go("Approvals").choose(f"Take out {SALES}").wait(f"Took out {SALES}")
    assert named(home) == [OFFICE]
    window.choose("Undo…").confirm("Put them back")
    tray.click(f"Take out {OFFICE}")
    until(lambda: named(home) == [SALES], "the target to go")


def test_an_unbounded_approval_is_narrowed_to_the_targets_it_was_used_for(app, notes, host, person):
    call = send(host, OFFICE)
    notes.wait(OFFICE)
    notes.click_body()
    app.window().click("Anything").click("Approve tool for anything")
    assert call.reply().ok and send(host, SALES).reply().ok

    window = MainWindow.open(app, "Approvals").wait("It covers any person")
    window.choose("Narrow to what it was used for…").wait(SALES).assert_accessible()
    window.confirm("Narrow it").wait("Only for").wait("Used twice")
    assert not person.is_asked(host, "send_message", {"to": [OFFICE, SALES]})
    assert person.is_asked(host, "send_message", {"to": STRANGER})


def test_rules_and_modes_are_listed_and_end_with_everything(idle_app, home, notes, person):
    text = profile(mode="trust", allow=["create_*"])
    home.write_profile(text)
    app = idle_app.start()
    host = home.connect(home.mock(FULL_MAIL))
    notes.wait("New server")
    notes.dismiss_all()
    call = host.start_call("create_draft")
    notes.click("Always this tool")
    assert call.reply().ok

    window = MainWindow.open(app, "Approvals").wait("your mode").wait("set to Allow")
    window.choose("Revoke", "mail: create_draft")
    window.wait("create_draft can still run without asking, under a rule that allows it")
    assert host.call("create_draft").ok
    window.wait("Used once").assert_accessible()

    window.choose("Revoke everything").choose("End the rules too").wait_gone("set to Allow")
    assert person.is_asked(host, "create_draft")
    window.choose("Undo…").confirm("Put them back").wait("set to Allow")
    assert home.profile_file().read_text() == text and host.call("create_draft").ok
    window.choose("Ask first").wait_gone("your mode")
    assert 'mode = "ask"' in home.profile_file().read_text()

    tray.click("Revoke all")
    notes.click("End those rules too")
    window.wait("No approvals")
    assert person.is_asked(host, "create_draft")
