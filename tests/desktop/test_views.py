"""The views Waiting, Approvals and Settings, and what holds for all seven."""

from pathlib import Path

import pytest
from desk.commands import run
from desk.main_window import MainWindow

from rig.waiting import until

VIEWS = ["Today", "Waiting", "Servers", "Approvals", "Activity", "AI apps", "Settings"]


@pytest.mark.parametrize("theme", ["Adwaita", "Adwaita:dark"])
def test_every_view_is_a_key_away_and_accessible(theme, idle_app, home):
    app = idle_app.start(env={"GTK_THEME": theme})
    home.connect(home.mock()).start_call("create_draft")
    window = MainWindow.open(app).wait("1 thing waits for you")
    assert window.is_dark == theme.endswith("dark")
    for number, view in enumerate(VIEWS, 1):
        window.press(f"ctrl+{number}")
        until(lambda view=view: window.heading == view, view)
        window.assert_accessible()
    window.press("ctrl+w")
    window.wait_closed()


def test_waiting_sends_a_question_to_the_approval_window(app, host, person):
    call = host.start_call("create_draft")
    once = {"kind": "answer", "answer": "once", "always": False}
    answer = {"id": person.question("create_draft")["id"], "decision": once}
    window = MainWindow.open(app).choose("Show").wait("Review")
    assert "may not" in window.invoke("ask", request={"decide": answer})
    window.choose("Review")
    approval = app.window().wait("create_draft")
    window.press("ctrl+w")
    window.wait_closed()
    # The other window's closing may start the input guard again.
    until(
        lambda: (
            run("xdotool", "windowactivate", approval.x_id, "key", "Escape", check=False)
            or call.answered
        ),
        "Escape to deny",
    )
    assert call.reply().refused


def test_a_revoked_approval_asks_again(app, approved, person):
    window = MainWindow.open(app, "Approvals").wait("create_draft")
    window.assert_accessible()
    window.choose("Revoke").wait("No approvals")
    assert person.is_asked(approved, "create_draft")


def test_one_servers_approvals_are_revoked_together(app, home, notes, approved):
    other = home.connect(home.mock(), server="post")
    # The news of a server has a button of the same name.
    notes.wait("New server")
    notes.dismiss_all()
    for host in [approved, other]:
        call = host.start_call("read_message")
        notes.click("Always allow reading")
        assert call.reply().ok
    MainWindow.open(app, "Approvals").choose("Revoke all of mail").wait("Revoked 2 approvals")
    assert [grant["server"] for grant in home.json("grants")] == ["post"]


def test_unblocking_is_refused_unless_its_dialog_is_shown(app, host, person):
    person.decide(host, "create_draft", "block")
    window = MainWindow.open(app, "Approvals").wait("blocked")
    unblock = {"profile": "default", "server": "mail", "tool": "create_draft"}
    assert "nothing was done" in window.invoke("ask", request={"unblock": unblock})
    window.choose("Unblock…").confirm("Unblock")
    assert "create_draft" in host.tools()


def test_settings_change_profiles_secrets_and_retention(app, host, home):
    window = MainWindow.open(app, "Settings").fill("Days", "7").choose("Save…").confirm("Save")
    assert "7 days" in home.run("audit", "retention").stdout
    window.choose("Rules and keys").click("Separate set-ups")
    window.fill("Name of a new", "work").choose("Create")
    window.wait("in the set-up work").choose("Trust").confirm("Change it").wait(
        "A tool that you have accepted"
    )
    assert 'mode = "trust"' in home.profile_file("work").read_text()
    window.fill("Key's name", "MAIL_KEY").fill("Value", "a-long-value").choose("Store").wait(
        "MAIL_KEY"
    )
    assert "MAIL_KEY" in home.run("secret", "list", profile="work").stdout
    window.assert_accessible()
    window.choose("Delete this set-up…").confirm("Delete")
    assert not home.profile_file("work").exists()


def test_a_lock_file_is_exported_checked_and_imported(app, host, home):
    window = MainWindow.open(app).server("mail")
    window.choose("Accept…", "create_draft").wait("1 tool will count").confirm("Accept")
    window.wait("Not accepted yet: 2 tools").choose("Accept all…").confirm("Accept")
    window.go("Settings").choose("Rules and keys").choose("Save the list").wait("Saved as")
    lock = (Path(home.env["HOME"]) / "askfirst.lock").read_text()
    window.give_file("Compare…", lock).wait("The servers match")
    window.give_file("Load a list…", lock).wait("mail: search_messages can").confirm("Accept")
    window.wait("Accepted mail")


def test_looking_at_a_server_changes_nothing_that_would_make_the_window_look_again(app, host):
    window = MainWindow.open(app).server("mail").wait("create_draft")
    changes = """
        const {invoke} = window.__TAURI_INTERNALS__;
        const scene = () => invoke('next_scene', {seen: null});
        const look = () => invoke('ask', {request: {get_server: arguments[0]}});
        return scene().then((before) => look().then(look).then(scene)
            .then((after) => after.changes - before.changes));
    """
    server = {"profile": "default", "server": "mail"}
    until(lambda: window.script(changes, server) == 0, "the window to rest")
