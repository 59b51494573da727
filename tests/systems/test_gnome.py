"""The app in a real GNOME Shell, on Wayland, with no tray."""

import pytest
from gnome import Gnome

from rig import real
from rig.home import TRAY
from rig.waiting import until

AT_LOGIN = [str(TRAY), "--at-login"]
APPROVAL = "Askfirst: approval"
# At five keys a second, well past the time after which a question opens its window.
LONG_TEXT = 100


@pytest.fixture
def gnome(home):
    gnome = Gnome(home)
    home.start_gate(AT_LOGIN)
    yield gnome
    home.run("quit")
    gnome.close()


def files(home):
    return home.connect(real.filesystem(home.work), server="files", name="claude-ai")


def test_a_tool_is_approved_in_a_banner_remembered_and_revoked(home, gnome):
    def make(name):
        return host.start_call("create_directory", {"path": str(home.work / name)})

    host = files(home)
    call = make("first")
    banner = gnome.await_banner("create_directory")
    assert banner["buttons"] == ["Approve once", "Always in this folder", "Deny"]
    assert str(home.work) in banner["visible"] and "until you revoke it" in banner["visible"]
    assert not (home.work / "first").exists()
    gnome.click("Always in this folder")
    assert call.reply().ok and (home.work / "first").is_dir()

    host.close()
    home.quit()
    home.start_gate(AT_LOGIN)
    host = files(home)
    assert make("second").reply().ok and home.json("status")["store"] == "keyring"

    home.run("revoke", "files")
    call = make("third")
    gnome.await_banner("revoked")
    gnome.click("Deny")
    assert call.reply().refused and not (home.work / "third").exists()


def test_a_question_stays_up_under_do_not_disturb_and_takes_no_key(home, gnome, server):
    gnome.script("desk.doNotDisturb()")
    gnome.start_typist()
    gnome.script("desk.startTyping()")
    home.connect(server).start_call("create_draft")
    gnome.await_banner("create_draft")

    before = gnome.script("desk.typed")
    until(lambda: gnome.script("desk.typed") > before + LONG_TEXT, "a long text")
    assert "create_draft" in gnome.banner["body"]
    gnome.script("desk.stopTyping()")
    typed = f"Typist {gnome.script('desk.typed')}"
    until(lambda: typed in gnome.windows, "every key to arrive")
    until(lambda: gnome.windows[-1] == APPROVAL, "the window, once the hands are still")
    assert "create_draft" in gnome.banner["body"]


def test_news_gives_way_to_a_question_and_stays_in_the_list(home, gnome, server):
    until(lambda: gnome.script("desk.isStill()"), "the person to sit still")
    host = home.connect(server)
    until(lambda: gnome.script("desk.onScreen()") == "New server: mail", "the news")
    call = host.start_call("create_draft")
    gnome.await_banner("create_draft")
    gnome.click("Deny")
    assert call.reply().refused
    until(lambda: gnome.script("desk.listed()") == ["New server: mail"], "only the news to stay")


@pytest.mark.parametrize("token", [None, "real", "stale"])
def test_review_raises_the_window_even_from_behind_another(home, gnome, full_server, token):
    gnome.start_typist()
    host = home.connect(full_server)
    for tool in ("send_message", "delete_message"):
        host.start_call(tool)
        gnome.await_banner(tool)
        if token:
            gnome.send_token(gnome.script("desk.token()") if token == "real" else token)
        gnome.click("Review")
        until(lambda: gnome.focused == APPROVAL, "the window to come to the front")
        gnome.script("desk.activate('Typist')")
        until(lambda: gnome.focused == "Typist", "the other window")


@pytest.mark.parametrize("is_running", [True, False])
def test_the_launcher_opens_the_window(home, gnome, is_running):
    assert "AppIndicator" in home.run("doctor", code=None).stdout and gnome.windows == []
    if not is_running:
        home.quit()
    gnome.script("desk.launch('Askfirst.desktop')")
    until(lambda: gnome.focused == "Askfirst", "the main window")


def test_all_that_must_be_seen_of_a_question_is_within_gnomes_six_lines(home, gnome):
    doctor = home.spawn(home.command("doctor", "--self-test"))
    assert gnome.await_banner("self-test")["visible"].endswith("END")
    gnome.click("It ends in END")
    assert doctor.wait() == 0
