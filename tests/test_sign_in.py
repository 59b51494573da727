"""OAuth, against an authorisation server that we did not write."""

import socket
import subprocess
import time
from urllib.parse import urlsplit

import pytest

from rig.files import contents
from rig.issuer import query
from rig.remote import acknowledged, define, launch
from rig.waiting import DEADLINE, until

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture
def web(serve_web, issuer, browser):
    return serve_web(issuer=issuer)


def signed_in(home, web, browser, **keys):
    """A host whose first connection started a sign-in, which the person finished."""
    define(home, web.url, **keys)
    host = home.launch()
    greeting = host.start_handshake()
    host.asked = browser.sign_in()
    return acknowledged(home, host.handshake(greeting))


def login(home, *words):
    return home.spawn(home.command("login", *words), text=True, **PIPES)


def standing(home):
    return home.status()["sign_in"]


def test_sign_in_refresh_restart_and_sign_out(home, keyring, web, issuer, browser):
    home.serve()
    host = signed_in(home, web, browser)
    assert (host.asked["resource"], host.asked["code_challenge_method"]) == (web.url, "S256")
    assert host.call("read_message").ok
    shown = standing(home)
    assert (shown["state"], shown["issuer"]) == ("signed_in", issuer.url)
    assert shown["scopes"] == ["mail:read"] and shown["expires"] > time.time() * 1000

    issuer.stale.update(issuer.tokens)
    assert host.call("read_message").ok
    home.restart()
    assert standing(home)["state"] == "signed_in"
    host = home.connect()
    assert host.call("read_message").ok
    assert issuer.events == ["registered", "authorization_code", "refresh_token"]

    files = b"".join(contents(home.root).values())
    seen = files + host.received + host.stderr + home.run("status", "--json").output.encode()
    assert not any(token.encode() in seen for token in issuer.tokens)

    assert issuer.inspect(issuer.tokens[-1])["active"]
    home.run("logout", "mail")
    assert not any(issuer.inspect(token)["active"] for token in issuer.tokens)
    reply = host.call("read_message")
    assert reply.failed and "signed out" in reply.text
    home.restart()
    assert "signed out" in home.launch().start_handshake().reply().text
    assert (web.ran, len(browser.tabs)) == (["read_message"] * 3, 1)

    command = login(home, "mail")
    browser.sign_in()
    assert command.wait(DEADLINE) == 0
    assert home.connect().call("read_message").ok


def test_two_shims_share_one_tab_and_the_survivor_is_signed_in(gate, web, browser):
    first, second = launch(gate, web.url), launch(gate, web.url)
    first.start_handshake()
    address = browser.next_tab()
    greeting = second.start_handshake()
    second.await_stderr(address)
    first.process.kill()
    browser.land(browser.consent(address))
    assert "read_message" in second.handshake(greeting).tools()
    assert len(browser.tabs) == 1


def test_five_sessions_share_one_refresh(gate, web, issuer, browser):
    hosts = [signed_in(gate, web, browser), *(gate.connect() for _ in range(4))]
    issuer.stale.update(issuer.tokens)
    calls = [host.start_call("read_message") for host in hosts]
    assert all(call.reply().ok for call in calls)
    assert issuer.events == ["registered", "authorization_code", "refresh_token"]
    assert len(web.ran) == 5


def test_a_slow_sign_in_outlives_the_hosts_wait(gate, web, browser):
    define(gate, web.url, connect_timeout=2)

    def gives_up_during_the_sign_in():
        """On a slow machine the wait may end before the sign-in has begun."""
        host = gate.launch()
        reply = host.start_handshake().reply()
        host.close()
        assert reply.failed
        return "sign-in is still open" in reply.text

    until(gives_up_during_the_sign_in, "a host to give up")
    browser.sign_in()
    define(gate, web.url)
    assert "read_message" in gate.connect().listed
    assert len(browser.tabs) == 1


def test_a_token_that_expired_while_the_gate_was_down_is_never_sent(gate, web, issuer, browser):
    define(gate, web.url)
    issuer.set(seconds=1)
    command = login(gate, "mail")
    browser.sign_in()
    assert command.wait(DEADLINE) == 0
    expires, expired = standing(gate)["expires"], issuer.set(seconds=3600)["tokens"][0]
    gate.restart()
    until(lambda: time.time() * 1000 > expires, "the token to expire")
    assert "read_message" in gate.connect().listed
    assert not any(expired in str(exchange.headers) for exchange in web.exchanges.items)


def test_after_the_issuer_revokes_only_a_deliberate_sign_in_recovers(gate, web, issuer, browser):
    host = signed_in(gate, web, browser)
    issuer.set(revoke=1)
    for _ in range(2):
        reply = host.call("read_message")
        assert reply.failed and "revoked" in reply.text and "askfirst login mail" in reply.text
    assert (standing(gate)["state"], len(browser.tabs), web.ran) == ("revoked", 1, [])
    command = login(gate, "mail")
    browser.sign_in()
    assert command.wait(DEADLINE) == 0
    assert host.call("read_message").ok


def test_a_demand_for_more_scopes_asks_again_and_shows_the_difference(gate, web, issuer, browser):
    web.scopes["create_draft"] = "mail:write"
    host = signed_in(gate, web, browser)
    call = host.start_call("create_draft")
    host.await_stderr("more scopes: mail:write (it has mail:read and offline_access)")
    assert browser.sign_in()["scope"] == "mail:read offline_access mail:write"
    assert call.reply().ok
    assert web.ran == ["create_draft"]
    replaced = issuer.tokens[:2]
    until(lambda: not any(issuer.inspect(it)["active"] for it in replaced), "the old tokens to end")


def test_a_call_cancelled_during_a_sign_in_never_runs(gate, web, browser):
    web.scopes["create_draft"] = "mail:write"
    host = signed_in(gate, web, browser)
    call = host.start_call("create_draft")
    until(lambda: len(browser.tabs) == 2, "the second tab")
    call.cancel()
    web.expect("notifications/cancelled")
    browser.sign_in()
    assert host.call("read_message").ok
    assert web.ran == ["read_message"]


def test_the_profiles_client_and_scopes_are_the_only_ones_used(gate, web, issuer, browser):
    web.scopes["create_draft"] = "mail:write"
    gate.run("secret", "set", "CLIENT_SECRET", input="known-client-secret")
    oauth = {"client_id": "known", "client_secret": "${CLIENT_SECRET}", "scopes": ["mail:read"]}
    host = signed_in(gate, web, browser, oauth=oauth)
    assert "mail:write" in host.call("create_draft").text
    issuer.stale.update(issuer.tokens)
    assert host.call("read_message").ok
    assert (issuer.events, len(browser.tabs)) == (["authorization_code", "refresh_token"], 1)


def test_an_address_can_be_pasted_and_a_wrong_one_ends_nothing(gate, web, browser):
    command = login(gate, "mail", "--url", web.url, "--no-browser", "--scope", "mail:read")
    address = next(line for line in command.stdout if "code_challenge" in line).strip()
    back = browser.consent(address)
    forged = back.replace(query(back)["state"], "forged")
    assert "not signed in" in browser.land(forged)
    _, said = command.communicate(f"nonsense\n{forged}\n {back} \r\n", DEADLINE)
    assert command.returncode == 0 and "state does not match" in said
    assert browser.tabs == []
    assert "read_message" in launch(gate, web.url).handshake().tools()
    with socket.socket() as probe:
        assert probe.connect_ex(("127.0.0.1", urlsplit(back).port)) != 0


@pytest.mark.parametrize("fault", ["another issuer", "denied"])
def test_a_failed_sign_in_stores_nothing_and_opens_no_second_tab(gate, web, issuer, browser, fault):
    greeting = launch(gate, web.url).start_handshake()
    back = browser.consent(browser.next_tab())
    wrong = {
        "another issuer": ("iss=http", "iss=https"),
        "denied": ("code=", "error=access_denied&x="),
    }
    assert "not signed in" in browser.land(back.replace(*wrong[fault]))
    assert greeting.reply().failed
    assert "askfirst login mail" in launch(gate, web.url).start_handshake().reply().text
    assert (issuer.tokens, len(browser.tabs)) == ([], 1)


def test_tokens_serve_one_profile_and_one_address(gate, web, serve_web, issuer, browser):
    signed_in(gate, web, browser)
    other = serve_web(issuer=issuer)
    launch(gate, other.url, server="other").start_handshake()
    browser.next_tab()
    assert not any("Authorization" in exchange.headers for exchange in other.exchanges.items)
    define(gate, web.url, name="work")
    gate.launch(profile="work").start_handshake()
    assert query(browser.next_tab())["resource"] == web.url


@pytest.mark.parametrize("page", ["file:///sign-in", "javascript:1", "http://issuer.invalid/"])
def test_only_an_https_or_loopback_page_is_opened(gate, serve_web, browser, page):
    web = serve_web()
    metadata = {"issuer": web.origin, "authorization_endpoint": page, "token_endpoint": web.url}
    web.intercept = lambda http, _: (
        http.send(200, metadata)
        if http.path == "/.well-known/oauth-authorization-server"
        else http.send(401 if http.path == "/mcp" else 404)
    )
    assert "not https" in launch(gate, web.url).start_handshake().reply().text
    assert browser.tabs == []


def test_login_says_when_there_is_nothing_to_sign_in_to(gate, serve_web, server):
    assert "--url" in gate.run("login", "unknown", code=1).stderr
    web = serve_web()
    assert "does not ask" in gate.run("login", "open", "--url", web.url, code=1).stderr


def test_login_starts_a_gate_and_finds_a_wrapped_server_seen_before(gate, web, browser):
    launch(gate, web.url).start_handshake()
    browser.next_tab()
    gate.quit()
    command = login(gate, "mail")
    command.stdin.close()
    browser.sign_in()
    assert command.wait(DEADLINE) == 0
    gate.quit()
    assert "Signed out" in gate.run("logout", "mail").stdout


def test_removing_a_server_revokes_and_deletes_its_tokens(gate, web, issuer, browser):
    signed_in(gate, web, browser).close()
    assert issuer.tokens[0] in (gate.path / "vault.json").read_text()
    gate.run("remove", "mail")
    assert "account" not in (gate.path / "vault.json").read_text()
    assert not any(issuer.inspect(token)["active"] for token in issuer.tokens)


def test_a_token_that_the_server_echoes_is_masked(gate, web, issuer, browser):
    host = signed_in(gate, web, browser)
    token = issuer.tokens[0]
    web.on_call["read_message"] = lambda run, call: run.fail(call, -32603, f"I dislike {token}")
    # A call that carries a secret asks, even in a trusting profile.
    text = gate.person.decide(host, "read_message", "once", {"id": token}).text
    assert "I dislike" in text
    assert token not in text + gate.run("audit", "--json").output
