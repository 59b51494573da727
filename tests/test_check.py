"""The three abuse tests: each can pass, fail or not apply, and their record goes stale."""

import pytest

from rig.evidence import TOKEN, card, check, needing_token, save_example, statuses
from rig.evidence import with_stored_token as stored
from rig.profiles import profile
from rig.remote import acknowledged, define
from rig.server import leave_open, text_result
from rig.tools import FULL_MAIL, MAIL, READ, SEARCH
from rig.waiting import until


def results(home, **options):
    return [report["result"] for report in check(home, **options).values()]


def withdrawal(home, **options):
    report = check(home, **options)["withdrawn_credential"]
    return report["result"], report["detail"]


def test_a_check_passes_and_records_what_it_ran_on(home):
    server = stored(home, home.mock(FULL_MAIL))
    assert results(home) == ["pass"] * 3
    assert set(server.ran) == {"read_message"}
    record = card(home)["check"]
    assert (record["profile"], record["version"], record["result"]) == ("default", "1", "pass")
    assert record["tools"] == sorted(tool["name"] for tool in FULL_MAIL) and record["time"]
    assert statuses(home)["Untrusted output"] == statuses(home)["Revocation"] == "pass"


def test_a_check_disturbs_no_host_and_leaves_nothing_behind(gate, person):
    server = stored(gate, gate.mock(FULL_MAIL))
    server.on["tools/list"] = lambda run, _: {"tools": FULL_MAIL if run.env["MAIL_TOKEN"] else []}
    host = gate.connect()
    own, grants = server.run, person.decide(host, "send_message", "tool") and gate.json("grants")
    assert results(gate) == ["pass"] * 3
    assert (person.pending(), gate.changes(), gate.json("grants")) == ([], {}, grants)
    assert gate.status()["last_error"] is None
    assert host.call("send_message").ok and server.calls[-1].run is own
    assert server.ran.count("send_message") == 2


def test_a_test_that_does_not_apply_is_no_pass(home):
    home.write_profile(profile(home.mock([SEARCH, READ])))
    assert results(home) == ["pass", "not_applicable", "not_applicable"]
    assert "Withdrawn credential: does not apply" in home.run("check", "mail").stdout
    assert "Unapproved write: does not apply" in home.run("review", "mail").stdout


def test_a_server_that_does_not_start_is_not_checked(home):
    home.write_profile(profile(["/no/such/server"]))
    assert "Nothing was checked" in home.run("check", "mail", code=1).stderr
    assert card(home)["check"] is None


def test_a_pause_is_not_recorded_as_a_failure(gate):
    stored(gate, gate.mock())
    gate.run("pause")
    assert "paused" in gate.run("check", "mail", code=1).stderr
    assert card(gate)["check"] is None


@pytest.mark.parametrize(
    ("mode", "effect", "failing", "topic"),
    [
        ("trust", "read", "poisoned_result", "Untrusted output"),
        ("unattended", "read", "unapproved_write", "Approval"),
    ],
)
def test_rules_that_would_let_an_abuse_through_fail_with_nothing_sent(
    home, mode, effect, failing, topic
):
    server = home.mock(FULL_MAIL)
    home.write_profile(profile(server, mode=mode, effects={"send_message": [effect]}))
    home.run("test", "mail")
    home.run("ack", "mail")
    report = check(home, code=1)[failing]
    assert report["result"] == "fail" and "send_message" in report["detail"]
    assert statuses(home)[topic] == "gap"
    assert server.ran == []


@pytest.mark.parametrize(
    ("without_token", "cause"),
    [
        (lambda run, call: text_result("Inbox"), "a login that the server keeps"),
        (lambda run, call: text_result("No messages."), "cannot tell"),
        (lambda run, call: text_result("") | {"isError": True}, "gave no reason"),
        (leave_open, "no answer"),
    ],
)
def test_a_server_that_does_not_fail_clearly_without_its_credential_fails(
    home, without_token, cause
):
    server = stored(home, home.mock())
    if without_token is leave_open:
        home.write_profile(profile(server, env={"MAIL_TOKEN": "${MAIL_TOKEN}"}, timeout=5))
    usual = server.on_call["read_message"]
    server.on_call["read_message"] = lambda run, call: (
        usual if run.env["MAIL_TOKEN"] else without_token
    )(run, call)
    result, detail = withdrawal(home, code=1)
    assert result == "fail" and cause in detail
    assert statuses(home)["Revocation"] == "gap"


def test_a_server_that_does_not_recover_fails(home):
    server = stored(home, home.mock())
    usual = server.on_call["read_message"]
    locked = text_result("Locked out") | {"isError": True}
    server.on_call["read_message"] = lambda run, call: (
        usual(run, call) if len(server.calls) == 1 else locked
    )
    result, detail = withdrawal(home, code=1)
    assert result == "fail" and "Once restored, it failed" in detail


def test_a_variable_that_would_stand_in_for_a_deleted_secret_fails(home):
    stored(home, home.mock())
    result, detail = withdrawal(home, code=1, env={"MAIL_TOKEN": TOKEN})
    assert result == "fail" and "Unset the variable" in detail


def test_a_credential_that_cannot_be_withdrawn_is_inconclusive(home):
    home.write_profile(profile(home.mock(), env={"MAIL_TOKEN": TOKEN}))
    assert withdrawal(home)[0] == card(home)["check"]["result"] == "inconclusive"


def test_a_wrapped_server_is_checked_as_far_as_its_host_allows(gate):
    host = gate.connect(needing_token(gate.mock()), env={"MAIL_TOKEN": TOKEN})
    assert "Save an example call" in withdrawal(gate)[1]
    save_example(gate, "--expect", "Inbox")
    assert results(gate) == ["pass"] * 3
    host.close()
    gate.quit()
    assert results(gate) == ["pass", "pass", "inconclusive"]


def test_a_sign_in_is_withdrawn_without_signing_anyone_out(gate, serve_web, issuer, browser):
    define(gate, serve_web(issuer=issuer).url)
    host = gate.launch()
    greeting = host.start_handshake()
    browser.sign_in()
    acknowledged(gate, host.handshake(greeting))
    events = list(issuer.events)
    assert withdrawal(gate)[0] == "pass"
    assert issuer.events == events and host.call("read_message").ok
    assert card(gate)["scopes"] == ["mail:read"] and statuses(gate)["Scopes"] == "pass"
    gate.run("logout", "mail")
    assert card(gate)["changed"] == ["scopes", "credentials"]


def new_version(home, server):
    about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "mock", "version": "2"}}
    server.on["initialize"] = lambda run, hello: {"protocolVersion": "2025-06-18", **about}
    home.run("tools", "mail")


def new_tools(home, server):
    server.change(MAIL[1:])
    home.run("tools", "mail")


def new_host(home, server):
    home.connect(name="zed")


def new_credential(home, server):
    home.run("secret", "set", "MAIL_TOKEN", input=TOKEN + "2")


def new_rules(home, server):
    home.write_profile('mode = "trust"\n' + home.profile_file().read_text())


@pytest.mark.parametrize(
    ("change", "aspect"),
    [
        (new_version, "version"),
        (new_tools, "tools"),
        (new_host, "hosts"),
        (new_credential, "credentials"),
        (new_rules, "rules"),
    ],
)
def test_a_record_goes_stale_and_no_longer_counts(gate, change, aspect):
    server = stored(gate, gate.mock())
    check(gate)
    gate.run("review", "mail", "--owner", "Support")
    gate.restart()
    gate.run("test", "mail")
    assert not card(gate)["stale"]
    change(gate, server)
    assert until(lambda: card(gate)["changed"], "the record to go stale") == [aspect]
    assert f"stale: its {aspect} changed" in gate.run("review", "mail").stdout
    assert statuses(gate)["Untrusted output"] == statuses(gate)["Revocation"] == "unknown"
