"""A rule holds for the server that it names, whatever `protect` calls that, and a rule that names
no server is pointed out."""

import shutil
import tomllib

import pytest

from rig.configs import Config, stdio
from rig.profiles import profile
from rig.tools import FULL_MAIL

KEY = "hunter2-0123456789"
NO_SENDING = '[mcp_servers.GitHub.tools]\nexclude = ["send_*"]\nallow = ["create_draft"]\n'


@pytest.fixture
def copy(gate, full_server):
    """A project's own `mail`, which `protect` will name `mail-shop`."""
    Config(gate, mail=stdio(gate.mock(FULL_MAIL)))
    gate.work = gate.root / "shop"
    return Config(gate, path=gate.work / ".cursor/mcp.json", mail=stdio(full_server))


def protect(home, config, name="mail-shop"):
    home.run("protect", "--yes")
    assert name in config.entry()["args"]


@pytest.mark.parametrize("is_written_first", [True, False])
@pytest.mark.parametrize(
    "rules",
    [
        {"forbidden": ["mail/send_*"]},
        {"forbidden": ["M?IL/effect:send"]},
        {"exclude": ["send_message"]},
        {"include": ["read_message"]},
    ],
)
def test_a_hidden_tool_is_hidden_on_a_renamed_copy(
    gate, copy, full_server, rules, is_written_first
):
    if is_written_first:
        gate.write_profile(profile(**rules))
    protect(gate, copy)
    host = copy.connect()
    if not is_written_first:
        assert "send_message" in host.listed
        gate.write_profile(profile(**rules))
    assert "read_message" in host.tools() and "send_message" not in host.tools()
    assert host.call("send_message").failed and full_server.ran == []


def test_a_renamed_copy_takes_the_limits_and_none_of_the_permissions(
    gate, copy, full_server, person
):
    own = profile(name="mail-shop", allow=["create_label"])
    limits = {"consent_required": ["create_label"], "env": {"TEAM": "a"}}
    gate.write_profile(profile(allow=["*"], effects={"send_message": ["read"]}, **limits) + own)
    protect(gate, copy)
    host = copy.connect()
    gate.run("ack", "mail-shop")
    assert person.is_asked(host, "create_draft") and person.is_asked(host, "create_label")
    effects = {row["name"]: row["effects"] for row in gate.json("tools", "mail-shop")}
    assert effects["send_message"] == ["send"] and "TEAM" not in full_server.run.env


def test_a_disabled_name_is_disabled_in_every_project(gate, copy, full_server):
    gate.write_profile(profile(enabled=False))
    protect(gate, copy)
    assert copy.launch().start_handshake().reply().failed and full_server.runs == []


def test_a_sandbox_is_not_escaped_by_a_renamed_copy(gate, web):
    gate.write_profile(profile(["mail-server"], sandbox={}))
    config = Config(gate, mail={"url": web.url})
    protect(gate, config, "mail-cursor")
    assert "sandbox" in str(config.launch().start_handshake().reply())


def test_a_server_that_only_looks_renamed_has_its_own_rules(gate, full_server):
    gate.write_profile(profile(forbidden=["mail/*"]))
    config = Config(gate, **{"mail-archive": stdio(full_server)})
    gate.run("protect", "--yes")
    assert "send_message" in config.connect("mail-archive").listed


def test_the_rules_hold_without_askfirsts_notes_on_hosts(home, full_server):
    home.write_profile(profile(["mail-server"], exclude=["send_*"]))
    config = Config(home, mail=stdio(full_server))
    protect(home, config, "mail-cursor")
    shutil.rmtree(home.path / "hosts")
    assert "send_message" not in config.connect().listed


def test_moving_a_key_writes_into_the_table_that_has_the_rules(gate, full_server):
    gate.write_profile(NO_SENDING)
    config = Config(gate, github=stdio(full_server, env={"API_KEY": KEY}))
    gate.run("protect", "--move-keys", "--yes")
    assert list(tomllib.loads(gate.profile_file().read_text())["mcp_servers"]) == ["GitHub"]
    host = config.connect("github")
    gate.run("ack", "github")
    assert "send_message" not in host.listed and host.call("create_draft").ok
    assert full_server.run.env["API_KEY"] == KEY
    gate.run("unprotect", "--yes")
    assert tomllib.loads(gate.profile_file().read_text()) == tomllib.loads(NO_SENDING)


def test_a_table_in_another_letter_case_is_never_shadowed(gate, full_server):
    gate.write_profile(NO_SENDING + '[mcp_servers.github.env]\nA = "b"\n')
    assert "send_message" not in gate.connect(full_server, server="github").listed


def test_two_names_that_share_a_table_each_get_their_own_key(home):
    one, two = home.mock(), home.mock()
    upper = Config(home, GitHub=stdio(one, env={"API_KEY": KEY}))
    lower = Config(home, "windsurf", github=stdio(two, env={"API_KEY": KEY[::-1]}))
    home.run("protect", "--move-keys", "--yes")
    upper.connect("GitHub")
    home.run("unprotect", "--host", "cursor", "--yes")
    lower.connect("github")
    assert (one.run.env["API_KEY"], two.run.env["API_KEY"]) == (KEY, KEY[::-1])


def test_no_command_defines_a_name_again_in_another_letter_case(home, server):
    home.write_profile(before := profile(server, name="GitHub"))
    home.run("add", "github", "--yes", "--", *server.command, code=1)
    home.run("import", Config(home, github=stdio(server)).path)
    assert home.profile_file().read_text() == before


def about_profile(home):
    checks = home.json("doctor", code=None)
    return [(it["state"], it["detail"]) for it in checks if it["name"] == "profile default"]


def test_doctor_names_the_rules_that_no_server_has_and_the_name_that_was_meant(home, server):
    Config(home, github=stdio(server))
    home.run("protect", "--yes")
    rules = profile(name="githbu", forbidden=["git-hub/send_*", "jira/*"], exclude=["a"])
    home.write_profile(rules)
    (_, table), (_, pattern), (state, other) = about_profile(home)
    assert "githbu" in table and "Did you mean github?" in table
    assert "git-hub/send_*" in pattern and "Did you mean github?" in pattern
    assert state == "warning" and "jira" in other and "Did you mean" not in other


def test_doctor_finds_no_mistake_in_rules_that_a_server_has(home, server):
    home.write_profile(profile(server, name="notes"))
    Config(home, notes=stdio(server), GitHub=stdio(server))
    home.run("protect", "--yes")
    home.connect(server, server="by-hand")
    rules = profile(name="github", forbidden=["*/a", "by-*/a", "notes-cursor/a"], exclude=["a"])
    home.write_profile(rules + profile(name="notes", exclude=["a"]))
    assert about_profile(home) == [("ok", "It has no mistake.")]


@pytest.mark.parametrize(
    "limit",
    [
        {"exclude": ["send_message"]},
        {"include": ["read_message"]},
        {"consent_required": ["send_message"]},
        {"enabled": False},
        {"sandbox": {}},
    ],
)
def test_remove_stops_rather_than_end_the_limits_of_a_renamed_copy(gate, copy, limit):
    gate.write_profile(rules := profile(**limit))
    protect(gate, copy)
    assert "hold for mail-shop too" in gate.run("remove", "mail", code=1).stderr
    assert gate.profile_file().read_text() == rules

    gate.write_profile(rules + profile(name="mail-shop", **limit))
    gate.run("remove", "mail")
    assert list(tomllib.loads(gate.profile_file().read_text())["mcp_servers"]) == ["mail-shop"]


def test_remove_goes_ahead_where_a_renamed_copy_takes_no_limit(gate, copy):
    gate.write_profile(profile(allow=["*"], timeout=5))
    protect(gate, copy)
    gate.run("remove", "mail")
    assert "mail" not in gate.profile_file().read_text()
