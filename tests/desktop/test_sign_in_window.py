"""The window that comes before the browser, and signing in and out in the tray and the window."""

import pytest
from desk import tray
from desk.main_window import MainWindow

from rig.configs import Config, stdio
from rig.provider import Provider
from rig.remote import define, launch
from rig.waiting import until


@pytest.fixture
def web(serve_web, issuer):
    return serve_web(issuer=issuer)


def test_scopes_are_narrowed_then_demanded_then_signed_out(browser, home, app, web, issuer):
    web.scopes = {"*": "mail:read mail:write", "create_draft": "mail:write"}
    host = launch(home, web.url)
    greeting = host.start_handshake()
    window = app.window("sign in").wait(issuer.url)
    assert web.origin in window.text
    window.focus("Continue in the browser")
    window.type("Return")
    window.click("mail:write")
    assert browser.tabs == [] and issuer.events == []
    window.click("Continue in the browser")
    assert browser.sign_in()["scope"] == "mail:read offline_access"
    window.wait_closed()
    host.handshake(greeting).tools()
    tray.wait("Access: mail:read")

    call = host.start_call("create_draft")
    home.person.answer(home.person.question("create_draft"), "once", code=1)
    window = app.window()
    window.click("Approve once")
    window.wait_closed()
    window = app.window("sign in").wait("wants more access")
    rows = window.script("return [...document.querySelectorAll('li')].map(row => row.innerText)")
    assert [row.split()[0] for row in rows if "New" in row] == ["mail:write"]
    window.click("Continue in the browser")
    assert {"mail:read", "mail:write"} <= set(browser.sign_in()["scope"].split())
    assert call.reply().ok

    tray.click("Sign out")
    tray.wait("Signed out")
    assert "signed out" in host.ask("ping").text
    tray.click("Sign in")
    app.window("sign in")


def test_a_command_only_opens_the_window_and_escape_cancels(browser, home, app, web):
    assert "window" in home.run("login", "mail", "--url", web.url, code=1).stderr
    window = app.window("sign in")
    window.press("Escape")
    window.wait_closed()
    assert "cancelled" in launch(home, web.url).start_handshake().reply().text
    assert browser.tabs == []


def test_the_servers_view_signs_in_for_the_typed_scopes_and_out(
    browser, home, idle_app, web, issuer
):
    web.scopes = {"*": "mail:read mail:write"}
    define(home, web.url)
    main = MainWindow.open(idle_app.start()).server("mail")
    main.choose("Connection").wait("Not signed in").assert_accessible()
    main.fill("Scopes", "mail:read").choose("Sign in…")
    window = idle_app.window("sign in").wait(issuer.url)
    assert browser.tabs == []
    window.click("Continue in the browser")
    assert browser.sign_in()["scope"] == "mail:read"
    window.wait_closed()
    main.wait("Sign out").wait("mail:read").assert_accessible()
    assert home.status()["sign_in"]["state"] == "signed_in"

    main.choose("Sign out").wait("Not signed in")
    assert issuer.tokens
    until(lambda: not any(issuer.inspect(it)["active"] for it in issuer.tokens), "the revocation")


def test_a_server_whose_issuer_will_not_admit_askfirst_is_given_back(
    browser, home, idle_app, notes, serve_web, server
):
    provider = Provider(serve_web())
    provider.registers = False
    entry = {"url": provider.web.url}
    config = Config(home, design=entry, mail=stdio(server))
    home.run("protect", "--yes")
    protected = config.entry("mail")
    idle_app.start()
    greeting = config.launch("design").start_handshake()
    idle_app.window("sign in").click("Continue in the browser")
    assert "only apps that it knows" in greeting.reply().text
    notes.wait("Askfirst cannot sign in to design")
    notes.click("Unprotect it…")
    main = MainWindow(idle_app.window(None)).wait("2 of 2 servers protected").choose("Unprotect…")
    main.wait("Unprotect design in Cursor?").wait("reached directly").assert_accessible()
    main.choose("Unprotect").wait("Restart Cursor").confirm("Done").wait("protected by hook")
    assert (config.entry("design"), config.entry("mail")) == (entry, protected)
