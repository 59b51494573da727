"""Issuers that are shaped like the large providers', which each bend the standards somewhere."""

import json
from urllib.parse import urlencode

import pytest

from rig.issuer import query
from rig.provider import Provider
from rig.remote import acknowledged, define, free_port, launch


@pytest.fixture
def provider(web, browser):
    return Provider(web)


def sign_in(home, provider, browser, iss=None, host=None, **keys):
    if host is None:
        define(home, provider.web.url, **keys)
        host = home.launch()
    greeting = host.start_handshake()
    host.asked = asked = query(browser.next_tab())
    provider.refreshes = (asked.get("access_type"), asked.get("prompt")) == ("offline", "consent")
    back = {"code": "code", "state": asked["state"]} | ({"iss": iss} if iss else {})
    assert "You are signed in" in browser.land(f"{asked['redirect_uri']}?{urlencode(back)}")
    return acknowledged(home, host.handshake(greeting))


def is_renewed(host, provider):
    provider.valid = "none"
    return host.call("read_message").ok and provider.forms[-1]["grant_type"] == "refresh_token"


@pytest.mark.parametrize(("path", "iss"), [("", ""), ("/{tenantid}/v2.0", "/72f9/v2.0")])
def test_an_issuer_may_differ_from_its_name_in_the_path(home, provider, browser, path, iss):
    declared = provider.metadata["issuer"] = provider.web.origin + path
    home.serve()
    host = sign_in(home, provider, browser, iss=provider.web.origin + iss)
    host.await_stderr(f"{provider.name} (which calls itself {declared})")
    assert home.status()["sign_in"]["issuer"] == provider.name


def test_an_issuer_of_another_origin_is_refused(gate, provider, browser):
    provider.metadata["issuer"] = provider.name.replace("127.0.0.1", "localhost")
    assert "mismatch" in launch(gate, provider.web.url).start_handshake().reply().text
    assert browser.tabs == provider.registrations == []


def test_a_refresh_token_is_asked_for_and_bent_answers_are_read(home, provider, browser):
    methods = ["client_secret_basic", "client_secret_post"]
    provider.metadata = {"token_endpoint_auth_methods_supported": methods, "jwks_uri": ""}
    provider.in_body = True
    provider.registration = {"token_endpoint_auth_method": methods[1], "redirect_uris": None}
    provider.token = {"expires_in": "3600", "scope": ["a", "b"], "token_type": None}
    home.serve()
    assert is_renewed(sign_in(home, provider, browser), provider)
    assert home.status()["sign_in"]["scopes"] == ["a", "b"]


def test_a_registered_client_has_its_own_redirect_and_a_rotated_secret(home, provider, browser):
    redirect = f"http://localhost:{free_port()}/oauth/back"
    oauth = {"client_id": "c", "client_secret": "${SECRET}", "redirect_uri": redirect}
    home.serve()
    home.run("secret", "set", "SECRET", input=provider.secret)
    host = sign_in(home, provider, browser, oauth=oauth)
    assert host.asked["redirect_uri"] == provider.forms[0]["redirect_uri"] == redirect
    host.close()

    provider.secret = "second-client-secret"
    home.run("secret", "set", "SECRET", input=provider.secret)
    assert is_renewed(home.connect(), provider)
    assert len(browser.tabs) == 1


@pytest.mark.parametrize("flags", [[], ["--move-keys"]])
def test_protect_carries_a_hosts_own_client_over_and_back(gate, provider, browser, flags):
    port, file = free_port(), gate.work / ".mcp.json"
    oauth = {
        "clientId": "c",
        "clientSecret": provider.secret,
        "callbackPort": port,
        "scopes": "a b",
    }
    before = {"mcpServers": {"mail": {"type": "http", "url": provider.web.url, "oauth": oauth}}}
    file.write_text(json.dumps(before))
    gate.run("protect", "--file", file, "--yes", *flags)
    assert (provider.secret in file.read_text()) == (not flags)

    entry = json.loads(file.read_text())["mcpServers"]["mail"]
    host = gate.host([entry["command"], *entry["args"]], entry["env"])
    asked = sign_in(gate, provider, browser, host=host).asked
    assert (asked["client_id"], asked["scope"]) == ("c", "a b") and provider.registrations == []
    assert asked["redirect_uri"] == f"http://localhost:{port}/callback"

    gate.run("unprotect", "--file", file, "--yes")
    assert json.loads(file.read_text()) == before


def test_a_redirect_that_leaves_this_machine_is_refused(gate, provider):
    define(gate, provider.web.url, oauth={"redirect_uri": "https://a.example/callback"})
    assert "oauth.redirect_uri" in gate.launch().start_handshake().reply().text


def test_an_issuer_that_admits_only_known_clients_is_explained(gate, provider):
    provider.registers = False
    text = launch(gate, provider.web.url).start_handshake().reply().text
    assert "only apps that it knows" in text and "askfirst unprotect" in text
    assert all(b'"Askfirst"' in request for request in provider.registrations)
