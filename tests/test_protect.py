"""`protect` and `unprotect`, and the entries that they write."""

import json
import shutil
import subprocess

import pytest

from rig.configs import FILES, Config, stdio
from rig.files import holding
from rig.home import ASKFIRST

KEY = "hunter2-0123456789"


@pytest.mark.parametrize("host", FILES)
def test_a_protected_entry_asks_before_a_tool_runs_and_unprotect_restores_the_file(
    home, server, person, host
):
    config = Config(home, host, mail=stdio(server, env={"COLOUR": "blue"}))
    home.run("protect", "--host", host, "--yes")
    protected = config.text
    assert "nothing more" in home.run("protect", "--yes").stdout
    assert config.text == protected

    assert person.is_asked(config.connect(), "create_draft")
    assert (server.ran, server.run.env["COLOUR"]) == ([], "blue")
    home.run("unprotect", "--yes")
    assert config.text == config.original


def test_nothing_is_written_without_a_yes(home, server):
    config = Config(home, mail=stdio(server, env={"API_KEY": KEY}))
    shown = home.run("protect", "--dry-run", "--yes").stdout
    assert f'+      "command": "{ASKFIRST}"' in shown and "API_KEY of mail" in shown
    home.run("protect", code=1)
    home.run("protect", input="no\n", code=1)
    assert config.text == config.original
    home.run("protect", input="y\n")
    assert config.entry()["command"] == str(ASKFIRST)


def test_the_diff_shows_no_key(home):
    Config(home, mail={"url": f"https://a.example/?key={KEY}", "headers": {"X-Token": KEY + "b"}})
    assert KEY not in home.run("protect", "--yes").output + home.run("unprotect", "--yes").output


def test_the_default_home_is_not_named(home, server):
    del home.env["ASKFIRST_HOME"]
    config = Config(home, mail=stdio(server))
    home.run("protect", "--yes")
    assert config.entry()["args"] == ["connect", "mail", "--", *server.command]


def test_an_entry_names_the_link_that_an_upgrade_keeps(home, server):
    link = home.root / "askfirst"
    link.symlink_to(ASKFIRST)
    config = Config(home, mail=stdio(server))
    home.run("protect", "--yes", env={"PATH": str(home.root)})
    assert config.entry()["command"] == str(link)


def test_a_command_under_the_users_folder_still_starts(home, server):
    (home.root / "user/python").symlink_to(server.command[0])
    config = Config(home, "hermes", mail=stdio(["~/python", *server.command[1:]]))
    home.run("protect", "--yes")
    assert config.connect().listed


def test_a_broken_file_fails_the_command_and_the_others_are_still_protected(home, server):
    good, bad = (Config(home, host, mail=stdio(server)) for host in ("cursor", "claude-desktop"))
    bad.path.write_text('{\n"mcpServers": {\n"a" {}}}')
    assert "line 3" in home.run("protect", "--yes", code=1).stderr
    assert bad.text == '{\n"mcpServers": {\n"a" {}}}' and good.text != good.original
    assert "cannot be read" in home.run("protect", "--file", "missing.json", code=1).stderr
    home.run("protect", "--host", "notepad", code=2)


def test_half_a_surrogate_pair_in_a_hosts_history_is_kept(home, server):
    config = Config(home, "claude-code", mail=stdio(server))
    history = r'"history": ["cut \ud83d", "\ude00\ud83d\ud83d\ude00", "\\ud83d"],'
    config.path.write_text(before := config.text.replace("{", "{" + history, 1))
    home.run("protect", "--yes")
    assert history in config.text and config.entry()["command"] == str(ASKFIRST)
    home.run("unprotect", "--yes")
    assert config.text == before


def test_a_file_that_git_tracks_is_skipped_unless_it_is_named(home, server):
    config = Config(home, "claude-code", home.work / ".mcp.json", mail=stdio(server))
    for words in (["init", "-q"], ["add", "."]):
        subprocess.run(["git", *words], cwd=home.work, env=home.env, check=True)
    assert "git tracks it" in home.run("protect", "--yes").stdout
    assert config.text == config.original
    home.run("protect", "--file", ".mcp.json", "--yes")
    assert config.entry()["command"] == str(ASKFIRST)


def test_two_servers_of_one_name_share_no_approval(gate, person):
    one, two = (Config(gate, h, mail=stdio(gate.mock())) for h in ("claude-desktop", "cursor"))
    gate.run("protect", "--yes")
    assert person.decide(one.connect(), "create_draft", "tool", always=True).ok
    assert person.is_asked(two.connect(), "create_draft")


def test_unprotect_needs_nothing_but_the_entry(home, server):
    config = Config(home, "codex", mail=stdio(server))
    home.run("protect", "--yes")
    shutil.rmtree(home.path)
    home.run("unprotect", "--yes")
    assert config.text == config.original


def test_a_moved_key_reaches_the_server_is_in_no_file_and_returns(keyring, home, server):
    config = Config(home, mail=stdio(server, env={"API_KEY": KEY}))
    home.run("protect", "--yes")
    assert KEY not in home.run("protect", "--move-keys", "--yes").output
    assert holding(home.root, KEY) == []

    config.connect()
    assert server.run.env["API_KEY"] == KEY
    assert KEY not in home.run("unprotect", "--yes").output
    assert config.text == config.original
    assert home.json("secret", "list") == []


def test_a_key_typed_over_the_placeholder_is_the_one_that_is_used(home, server):
    config = Config(home, mail=stdio(server, env={"API_KEY": KEY}))
    home.run("protect", "--move-keys", "--yes")
    config.write({"mail": config.entry() | {"env": {"API_KEY": "newer"}}})
    config.connect()
    assert server.run.env["API_KEY"] == "newer"


def test_a_key_that_another_host_still_needs_stays_in_the_keyring(home, server):
    entry = stdio(server, env={"API_KEY": KEY})
    one, two = (Config(home, host, mail=entry) for host in ("cursor", "windsurf"))
    home.run("protect", "--move-keys", "--yes")
    home.run("unprotect", "--host", "cursor", "--yes")
    assert one.text == one.original
    two.connect()
    assert server.run.env["API_KEY"] == KEY


def test_a_command_cannot_take_a_key_out_where_the_person_rules(home, server):
    config = Config(home, mail=stdio(server, env={"API_KEY": KEY}))
    plain = Config(home, "zed", other=stdio(server))
    home.run("protect", "--move-keys", "--yes")
    (home.path / "state.json").write_text('{"version": 1, "tray_used": true}')
    assert KEY not in home.run("unprotect", "--host", "cursor", "--yes", code=1).output
    assert KEY not in config.text
    home.run("unprotect", "--host", "zed", "--yes")
    assert plain.text == plain.original


@pytest.mark.parametrize("flags", [[], ["--move-keys"]])
def test_a_remote_server_gets_its_headers_and_no_key_is_on_a_command_line(home, web, flags):
    headers = {"Authorization": f"Bearer {KEY}", "X-Team": "a b"}
    entry = {"type": "http", "url": f"{web.url}?token={KEY[::-1]}", "headers": headers}
    config = Config(home, "claude-code", mail=entry)
    home.run("protect", "--yes", *flags)
    assert not any(key in " ".join(config.entry()["args"]) for key in (KEY, KEY[::-1]))
    assert (KEY in config.text) == (not flags)

    assert config.connect().listed
    sent = web.exchanges.items[-1]
    assert {name: sent.headers[name] for name in headers} == headers
    assert sent.path == f"/mcp?token={KEY[::-1]}"
    home.run("unprotect", "--yes")
    assert config.text == config.original


@pytest.mark.parametrize("env", [{}, {"TEAM": " "}])
def test_a_header_that_codex_would_leave_out_is_left_out(home, web, env):
    config = Config(home, "codex", mail={"url": web.url, "env_http_headers": {"X-Team": "TEAM"}})
    home.run("profile", "create", "copy")
    home.run("import", config.path, profile="copy")
    home.run("protect", "--yes")
    assert config.connect(env=env).listed
    assert home.connect(profile="copy", env=env).listed
    assert not any("X-Team" in sent.headers for sent in web.exchanges.items)
    home.run("unprotect", "--yes")
    assert config.text == config.original


@pytest.mark.parametrize("key", ["environment_id", "experimental_environment"])
def test_a_server_that_codex_runs_on_another_machine_is_left_alone(home, server, key):
    here, there = (stdio(server, **{key: place}) for place in ("local", "remote"))
    config = Config(home, "codex", here=here, there=there)
    assert "another machine" in home.run("protect", "--yes").output
    assert config.entry("there") == there and config.entry("here")["args"][-1] == here["args"][-1]
    assert config.entry("here")["command"] != here["command"]


def test_one_server_is_given_back_and_the_rest_stays_protected(home, web, server):
    entry = {"httpUrl": web.url, "headers": {"Authorization": f"Bearer {KEY}"}, "timeout": 5000}
    config = Config(home, "gemini", design=entry, mail=stdio(server))
    home.run("protect", "--yes", "--move-keys")
    protected = json.loads(config.text)
    assert "nothing to unprotect" in home.run("unprotect", "--server", "other", "--yes").stdout
    home.run("unprotect", "--server", "design", "--yes")
    protected["mcpServers"]["design"] = entry
    assert "hooks" in protected and json.loads(config.text) == protected
    home.run("unprotect", "--yes")
    assert json.loads(config.text) == json.loads(config.original)


def test_the_variables_that_codex_forwards_become_headers(home, web):
    names = {"bearer_token_env_var": "TOKEN", "env_http_headers": {"X-Team": "TEAM"}}
    config = Config(home, "codex", mail={"url": web.url, **names})
    home.run("protect", "--yes")
    assert sorted(config.entry()["env_vars"]) == ["TEAM", "TOKEN"]
    config.connect(env={"TOKEN": KEY, "TEAM": "a"})
    sent = web.exchanges.items[-1].headers
    assert (sent["Authorization"], sent["X-Team"]) == (f"Bearer {KEY}", "a")
