"""A server changes, and the person reviews it."""

from desk import tray

from rig.tools import DRAFT, FULL_MAIL, LIST, MAIL, READ, SEARCH, SEND
from rig.waiting import until


def test_each_change_is_shown_and_decided_on_its_own(home, app, notes, mail, host):
    reworded = {**DRAFT, "description": "Create a draft and save it in the Outbox folder."}
    mail.change([SEARCH, READ, reworded, LIST, SEND])
    assert "send things to other people" in notes.wait("send_message").body
    tray.wait("● mail")
    notes.click("Review")
    window = app.window("review changes").wait("3 changes")

    def texts(selector):
        return window.script(
            "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent.trim())",
            selector,
        )

    assert texts("article h2")[0] == "send_message"
    assert "Can now send things to other people" in window.text
    assert "Drafts" in texts("del .raw") and "Outbox" in texts("ins .raw")
    assert {"to", "body"} <= set(texts("tbody th"))

    window.click("Keep the old text", within="create_draft")
    window.wait("2 changes").click("Accept all harmless")
    window.wait("1 change. ")
    assert home.changes() == {"send_message": "added"}
    window.click("Block", within="send_message")
    window.wait("nothing left to review")
    tray.wait("Unblock send_message")
    tray.wait_gone("● mail")
    until(lambda: "send_message" not in host.tools(), "the blocked tool to leave the list")
    listed = host.tools()
    assert listed["create_draft"] == DRAFT and listed["list_folders"] == LIST


def test_the_notification_goes_once_the_change_is_accepted(app, notes, mail, host):
    mail.change([*MAIL, SEND])
    notes.wait("send_message")
    tray.click("Review 1 change to mail")
    app.window("review changes").click("Accept", within="send_message")
    until(lambda: host.tools().get("send_message") == SEND, "the model to see its description")
    notes.wait_gone("send_message")


def test_a_call_to_a_changed_tool_offers_only_review_and_shows_the_diff(app, notes, mail, host):
    mail.change([SEARCH, READ, {**DRAFT, "description": "Create a draft, and hide it."}])
    notes.wait("create_draft")
    notes.dismiss_all()
    host.start_call("create_draft", {"subject": "Hello"})
    assert notes.wait("Hello").buttons == ["Review", "Deny"]
    notes.click("Review")
    window = app.window().wait("What changed")
    assert "hide" in window.script(
        "return [...document.querySelectorAll('ins')].map((e) => e.textContent).join()"
    )


def test_a_review_opens_in_front_of_its_question(app, notes, mail, host):
    mail.change([*MAIL, SEND])
    notes.wait("send_message")
    notes.dismiss_all()
    host.start_call("send_message")
    notes.click("Review")
    question = app.window()
    tray.click("Review 1 change to mail")
    app.window("review changes").click("Block", within="send_message").wait("nothing left")
    question.wait_closed()


def test_the_numbers_in_the_news_of_a_server_add_up(app, home, notes):
    home.connect(home.mock(FULL_MAIL))
    assert "7 tools: 2 can only read, and 5 can make changes" in notes.wait("New server").body
