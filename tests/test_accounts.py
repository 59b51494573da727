"""Each server has its own account, and each client secret its one issuer."""

import contextlib
import json

import pytest

from homes.stored import digest
from rig.issuer import Issuer
from rig.profiles import toml
from rig.waiting import DEADLINE
from test_remote import on_call, posted
from test_sign_in import login

CLIENT = {"client_id": "known", "client_secret": "${CLIENT_SECRET}"}


@pytest.fixture
def web(serve_web, issuer, browser):
    return serve_web(issuer=issuer)


@pytest.fixture
def new_issuer():
    """It knows the same client, so it would grant a sign-in that sent it the secret."""
    with contextlib.closing(Issuer()) as issuer:
        yield issuer


def define(home, web, *names, **keys):
    lines = "".join(f"{key} = {toml(value)}\n" for key, value in {"url": web.url, **keys}.items())
    home.write_profile('mode = "trust"\n' + "".join(f"[mcp_servers.{it}]\n{lines}" for it in names))


def sign_in(home, browser, name):
    command = login(home, name)
    browser.sign_in()
    assert command.wait(DEADLINE) == 0


def connect(home, name):
    host = home.connect(server=name)
    home.run("ack", name)
    return host


def token_sent(host, web):
    assert host.call("read_message").ok
    return posted(web, "tools/call")[-1].headers["Authorization"].removeprefix("Bearer ")


def entries(home):
    return json.loads((home.path / "vault.json").read_text())["entries"]


def as_version_1(home, web, *names):
    """Restarts the gate with the one sign-in stored as version 1 did, for all these names."""
    home.quit()
    address, kept = digest(web.url), entries(home)
    [own] = [key for key in kept if key.startswith("account/")]
    kept[f"account/default/{address}"] = kept.pop(own)
    kept["accounts/default"] = json.dumps({"version": 1, "uses": [[it, address] for it in names]})
    (home.path / "vault.json").write_text(json.dumps({"version": 1, "entries": kept}))
    home.serve()


@pytest.fixture
def shared(gate, web, browser):
    """Hosts of two names whose one sign-in is from version 1."""
    define(gate, web, "work", "private", "later")
    sign_in(gate, browser, "work")
    as_version_1(gate, web, "work", "private")
    return connect(gate, "work"), connect(gate, "private")


def test_two_names_at_one_address_keep_their_own_accounts(gate, web, issuer, browser):
    define(gate, web, "work", "private")
    sign_in(gate, browser, "work")
    work = connect(gate, "work")
    first = token_sent(work, web)
    assert not gate.status("private").get("sign_in")

    sign_in(gate, browser, "private")
    second = token_sent(connect(gate, "private"), web)
    assert token_sent(work, web) == first != second
    gate.restart()
    assert [token_sent(connect(gate, it), web) for it in ("work", "private")] == [first, second]

    gate.run("logout", "private")
    assert token_sent(connect(gate, "work"), web) == first
    assert not issuer.inspect(second)["active"]


def test_an_old_shared_sign_in_serves_both_names_through_every_refresh(shared, gate, web, issuer):
    for hosts in (shared, shared[::-1]):
        issuer.stale.update(issuer.tokens)
        calls = [host.start_call("read_message") for host in hosts]
        assert all(call.reply().ok for call in calls)
    gate.restart()
    issuer.stale.update(issuer.tokens)

    assert all(token_sent(connect(gate, name), web) for name in ("private", "work"))
    assert issuer.events == ["registered", "authorization_code", *["refresh_token"] * 3]
    assert not gate.status("later").get("sign_in")


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("leave", ["logout", "remove", "login"])
def test_one_name_leaves_an_old_shared_sign_in_and_the_last_revokes_it(
    shared, gate, web, issuer, browser, leave, restart
):
    work, private = shared
    old = token_sent(work, web)
    if leave == "login":
        sign_in(gate, browser, "private")
        assert token_sent(private, web) != old
    else:
        gate.run(leave, "private")
        assert private.call("read_message").failed
    if restart:
        gate.restart()
        work = connect(gate, "work")

    assert token_sent(work, web) == old
    issuer.stale.add(old)
    renewed = token_sent(work, web)
    gate.run("logout", "work")
    assert not issuer.inspect(renewed)["active"]
    assert renewed not in json.dumps(entries(gate))


def test_a_crash_while_leaving_a_shared_sign_in_signs_nobody_else_out(shared, gate, web):
    before = entries(gate)
    gate.run("logout", "private")
    gate.quit()
    crashed = entries(gate) | {"accounts/default": before["accounts/default"]}
    (gate.path / "vault.json").write_text(json.dumps({"version": 1, "entries": crashed}))
    gate.serve()

    assert token_sent(connect(gate, "work"), web)
    assert gate.status("private")["sign_in"]["state"] == "signed_out"


def test_a_401_with_the_calls_own_error_renews_the_token_and_repeats_nothing(gate, web, browser):
    define(gate, web, "mail")
    sign_in(gate, browser, "mail")
    host = connect(gate, "mail")
    first = token_sent(host, web)
    web.intercept = on_call(lambda http, call: http.fail(401, call, -32000, "Sent, not filed"))

    assert "may have run" in host.call("create_draft").text
    assert len(posted(web, "tools/call")) == 2
    web.intercept = None
    assert token_sent(host, web) != first


@pytest.fixture
def with_secret(gate, web, browser):
    gate.run("secret", "set", "CLIENT_SECRET", input="known-client-secret")
    define(gate, web, "mail", "second", oauth=CLIENT)
    sign_in(gate, browser, "mail")
    return gate


@pytest.mark.parametrize("first", ["nothing", "logout", "upgrade", "upgrade and logout"])
def test_a_client_secret_stays_with_its_issuer(with_secret, web, new_issuer, browser, first):
    gate = with_secret
    if "upgrade" in first:
        as_version_1(gate, web, "mail")
    if "logout" in first:
        gate.run("logout", "mail")
    gate.restart()
    old, web.issuer = web.issuer, new_issuer

    assert gate.launch().start_handshake().reply().failed
    for name in ("mail", "second"):
        said = gate.run("login", name, code=1).stderr
        assert old.url in said and new_issuer.url in said and "client_secret" in said
    assert (new_issuer.events, len(browser.tabs)) == ([], 1)

    web.issuer = old
    sign_in(gate, browser, "mail")


def test_a_new_secret_goes_to_a_new_issuer_only_by_a_deliberate_sign_in(
    gate, web, new_issuer, browser
):
    gate.run("secret", "set", "CLIENT_SECRET", input="an-earlier-secret")
    define(gate, web, "mail", oauth=CLIENT)
    command = login(gate, "mail")
    browser.land(browser.consent(browser.next_tab()))
    assert command.wait(DEADLINE) == 1
    gate.run("secret", "set", "CLIENT_SECRET", input="known-client-secret")
    gate.restart()
    web.issuer = new_issuer

    assert "askfirst login" in gate.launch().start_handshake().reply().text
    sign_in(gate, browser, "mail")
    assert new_issuer.events == ["authorization_code"]
