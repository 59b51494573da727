"""The trust card, the person's notes on it, and the example call."""

import sqlite3

from rig.configs import Config, stdio
from rig.evidence import TOKEN, card, save_example, statuses
from rig.profiles import profile
from rig.server import text_result
from rig.tools import DRAFT, FULL_MAIL, READ, SEARCH, tool


def test_a_card_needs_no_gate_starts_nothing_and_guesses_nothing(home):
    server = home.mock()
    home.write_profile(profile(server))
    assert statuses(home) == {
        "Source pinned": "unknown",
        "Authentication": "pass",
        "Scopes": "pass",
        "Read versus write": "unknown",
        "Approval": "unknown",
        "Secret boundary": "pass",
        "Untrusted output": "unknown",
        "Isolation": "gap",
        "Audit": "pass",
        "Revocation": "pass",
    }
    assert all(line["fix"] for line in card(home)["review"] if line["status"] != "pass")
    assert server.runs == []
    assert "no server post" in home.run("review", "post", code=1).stderr


def test_a_card_says_what_a_server_reads_and_changes_and_who_reaches_it(gate):
    gate.write_profile(profile(gate.mock(FULL_MAIL), mode="trust", exclude=["effect:destroy"]))
    Config(gate, "zed", mail=stdio(gate.command("connect", "mail")))
    gate.connect(name="cursor-vscode")
    gate.run("ack", "mail")
    shown = card(gate)
    assert [tool["name"] for tool in shown["reads"]] == ["read_message", "search_messages"]
    access = {tool["name"]: tool["access"] for tool in shown["changes"]}
    assert (access["delete_message"], access["send_message"]) == ("hidden", "runs_by_mode")
    assert (shown["hosts"], shown["mode"], shown["version"]) == (["Cursor", "Zed"], "trust", "1")
    assert statuses(gate)["Approval"] == statuses(gate)["Read versus write"] == "gap"

    gate.write_profile(profile(gate.mock(FULL_MAIL), include=["effect:read"]))
    assert statuses(gate)["Read versus write"] == "pass"


def test_a_card_names_secrets_and_never_shows_one(home):
    home.run("secret", "set", "MAIL_TOKEN", input=TOKEN)
    env = {"A": "${MAIL_TOKEN}", "B": "${OTHER_TOKEN}", "API_KEY": "written-4f9a81c2"}
    home.write_profile(profile(home.mock(), env=env))
    kept = {secret["name"]: secret["kept"] for secret in card(home)["secrets"]}
    assert kept == {"MAIL_TOKEN": "stored", "OTHER_TOKEN": "missing", "API_KEY": "written"}
    assert statuses(home)["Secret boundary"] == statuses(home)["Authentication"] == "gap"
    assert "secret" in home.run("review", "mail", "--notes", f"is {TOKEN}", code=1).stderr
    shown = home.run("review", "mail").stdout + home.run("review", "mail", "--json").stdout
    assert "`askfirst secret delete MAIL_TOKEN`" in shown
    assert TOKEN not in shown and "written-4f9a81c2" not in shown


def test_a_wrapped_server_has_a_card_after_its_host_has_gone(gate):
    server = gate.mock()
    gate.connect([*server.command, "--api-key", TOKEN], env={"MAIL_TOKEN": TOKEN + "2"}).close()
    gate.quit()
    assert not card(gate)["defined"]
    shown = gate.run("review").stdout
    assert "MAIL_TOKEN (given by the host)" in shown and "on its command line" in shown
    assert TOKEN not in shown


def test_the_steps_to_roll_back_run_as_written(home):
    home.run("profile", "create", "work")
    home.run("secret", "set", "MAIL_TOKEN", input=TOKEN, profile="work")
    home.write_profile(profile(home.mock(), name='"my mail"', env={"A": "${MAIL_TOKEN}"}), "work")
    [shown] = home.json("review", "my mail", profile="work")
    script = "\n".join(step["command"] for step in shown["rollback"] if step["command"])
    path = f"{home.command()[0].rpartition('/')[0]}:{home.env['PATH']}"
    assert home.spawn(["sh", "-ec", script], {"PATH": path}).wait() == 0
    assert home.json("list", profile="work") == home.json("secret", "list", profile="work") == []


def test_text_from_a_server_or_a_note_stays_text_in_markdown(home):
    home.write_profile(profile(home.mock([tool("get_![a](http://b)\n# c\u202e", "Read a page.")])))
    home.run("test", "mail")
    home.run("review", "mail", "--owner", "Support", "--notes", "<img src=x>\r\n## Review")
    page = home.run("review", "mail", "--notes", "<img src=x>\r\n## Review").stdout
    assert "**Owner:** Support" in page and r"\<img" in page
    assert "![a]" not in page and "\u202e" not in page
    headings = [line for line in page.splitlines() if line.lstrip(" -").startswith("#")]
    assert headings == ["# Trust card: mail", "## Roll back", "## Review", "## Check"]


def test_an_edited_audit_log_is_a_gap(gate):
    gate.trusted(gate.mock()).call("read_message")
    gate.quit()
    assert statuses(gate)["Audit"] == "pass"
    with sqlite3.connect(gate.path / "askfirst.db") as database:
        database.execute("UPDATE audit SET tool = 'other' WHERE tool = 'read_message'")
    assert statuses(gate)["Audit"] == "gap"


def test_test_makes_the_example_call_and_compares_its_output(home):
    server = home.mock()
    home.write_profile(profile(server))
    home.run("test", "mail")
    assert server.ran == []
    save_example(home, "--arguments", '{"id": "7"}', "--expect", "ran read_message")
    assert "read_message worked" in home.run("test", "mail").stdout
    assert [call.params["arguments"] for call in server.calls] == [{"id": "7"}]
    assert home.json("audit", "--kind", "call")[-1]["reason"] == "the saved example call"

    server.on_call["read_message"] = lambda run, call: text_result("a private message")
    failed = home.run("test", "mail", code=1).output
    assert "without the expected output" in failed and "private" not in failed
    home.run("review", "mail", "--no-example")
    home.run("test", "mail")


def test_only_a_visible_reader_can_be_the_example(home):
    home.write_profile(profile(home.mock(), exclude=["search_*"]))
    home.run("test", "mail")
    for words, cause in [
        (["create_draft"], "must only read"),
        (["search_messages"], "hidden"),
        (["missing"], "has not listed"),
        (["read_message", "--arguments", "[1]"], "JSON object"),
    ]:
        assert cause in home.run("review", "mail", "--example", *words, code=1).stderr
    assert card(home)["example"] is None


def test_an_owner_and_an_example_are_saved_together_or_not_at_all(home):
    home.run("secret", "set", "MAIL_TOKEN", input=TOKEN)
    home.write_profile(profile(home.mock()))
    home.run("test", "mail")
    before = card(home)
    home.run("review", "mail", "--owner", "Support", "--example", "create_draft", code=1)
    home.run("review", "mail", "--notes", TOKEN, "--example", "read_message", code=1)
    assert card(home) == before

    save_example(home, "--owner", "Support")
    assert (card(home)["owner"], card(home)["example"]["tool"]) == ("Support", "read_message")


def test_the_example_approves_nothing_for_a_host_or_for_a_changed_tool(gate, person):
    server = gate.mock()
    gate.write_profile(profile(server))
    host = gate.connect()
    save_example(gate)
    assert person.is_asked(host, "read_message")
    server.change([SEARCH, DRAFT, READ | {"description": "Read one message, or a thread."}])
    gate.run("test", "mail", code=1)
    gate.run("ack", "mail")
    assert "Save it again" in gate.run("test", "mail", code=1).stderr
    assert server.ran == []
