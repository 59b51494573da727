"""`import` reads each host's file as that host does, or says where it cannot."""

import json
import tomllib

import pytest

from rig.configs import FILES, Config, stdio
from rig.files import holding

KEY = "-".join(["hunter2", "q8Zr41", "0123456789"])


def imported(home, name="mail"):
    return tomllib.loads(home.profile_file().read_text())["mcp_servers"][name]


def started(home, server, **env):
    """How the imported server is started by a host that has these variables."""
    home.connect(env=env)
    return server.run


@pytest.mark.parametrize("host", FILES)
def test_whatever_protect_reads_is_imported_and_starts(home, server, host):
    config = Config(home, host, mail=stdio(server, env={"COLOUR": "blue"}))
    home.run("import", "--host", host)
    assert started(home, server).env["COLOUR"] == "blue"
    assert config.text == config.original


SPELLINGS = ["$REGION", "${REGION}", "${UNSET:-eu}", "${env:REGION}"]


@pytest.mark.parametrize(
    "host, filled_in",
    [
        ("claude-desktop", {}),
        ("codex", {}),
        ("zed", {}),
        ("claude-code", {"${REGION}": "us", "${UNSET:-eu}": "eu"}),
        ("gemini", {"$REGION": "us", "${REGION}": "us", "${UNSET:-eu}": "eu"}),
        ("hermes", {"${REGION}": "us", "${env:REGION}": "us"}),
        ("cursor", {"${env:REGION}": "us"}),
        ("vscode", {"${env:REGION}": "us"}),
        ("windsurf", {"${env:REGION}": "us"}),
    ],
)
def test_a_placeholder_is_filled_in_only_where_its_host_does_that(home, server, host, filled_in):
    env = {f"V{index}": spelt for index, spelt in enumerate(SPELLINGS)}
    config = Config(home, host, mail=stdio(server, env=env))
    assert "stays as it is written" in home.run("import", config.path).stdout
    given = started(home, server, REGION="us").env
    assert [given[name] for name in env] == [filled_in.get(it, it) for it in SPELLINGS]


@pytest.mark.parametrize(
    "host, keys, seconds",
    [
        ("zed", {"timeout": 3600}, (3600, None)),
        ("hermes", {"timeout": 3600, "connect_timeout": 1000}, (3600, 1000)),
        ("claude-code", {"timeout": 500}, (0.5, None)),
        ("gemini", {"timeout": 30000}, (30, 30)),
        ("codex", {"tool_timeout_sec": 3600, "startup_timeout_ms": 500}, (3600, 0.5)),
    ],
)
def test_a_time_out_is_read_in_its_hosts_unit(home, host, keys, seconds):
    home.run("import", Config(home, host, mail=stdio(["mail"], **keys)).path)
    assert (imported(home)["timeout"], imported(home).get("connect_timeout")) == seconds


def test_a_file_of_no_known_host_says_what_was_guessed(home):
    entry = stdio(["mail", "$REGION"], timeout=3600)
    config = Config(home, path=home.work / "servers.json", mail=entry)
    said = home.run("import", config.path, "--dry-run").stdout
    assert "3.6 seconds" in said and "--host gemini" in said


@pytest.mark.parametrize(
    "file, text",
    [
        ("a.json", '{"mcpServers": {"a": {"command": "x"}},\n"mcpServers": {}}'),
        ("a.json", '{"mcp_servers": {"a": {"command": "x"}},\n"mcp_servers": {}}'),
        ("a.json", '{"a": {"command": "x"},\n"a": {"command": "y"}}'),
        ("a.yaml", "mcp_servers: {a: {command: x}}\nmcp_servers: {b: {command: x}}"),
        ("a.toml", "[mcp_servers.a]\n[mcp_servers.a]"),
    ],
)
def test_a_repeated_block_is_named_by_its_line_and_nothing_is_imported(home, file, text):
    (home.work / file).write_text(text)
    assert "line 2" in home.run("import", file, code=1).stderr
    assert home.json("list") == []


def test_a_block_that_the_host_does_not_read_is_named(home):
    blocks = {"mcpServers": {"a": {"command": "x"}}, "servers": {"b": {"command": "x"}}}
    (home.work / "a.json").write_text(json.dumps(blocks))
    assert "`servers` is not looked at" in home.run("import", "a.json").stdout


def test_a_projects_server_runs_in_its_project_and_a_namesake_is_named(home, server):
    shop, blog = home.root / "shop", home.root / "blog"
    shop.mkdir()
    projects = {
        str(shop): {"mcpServers": {"mail": stdio(server), "old": stdio(["old"])}},
        str(blog): {"mcpServers": {"mail": stdio(["other"])}},
    }
    projects[str(shop)]["disabledMcpServers"] = ["old"]
    (home.work / "copy.json").write_text(json.dumps({"projects": projects}))
    assert f"mail of {blog} is left out" in home.run("import", "copy.json", code=1).stderr
    assert started(home, server).cwd == str(shop)
    assert imported(home, "old")["enabled"] is False


def test_vs_codes_folders_and_file_of_variables_reach_the_server(home, server):
    (home.work / "sub").mkdir()
    (home.work / ".env").write_text(f"# mine\nexport API_KEY='{KEY}'\nA=1 # one\nB=${{A}}\nC=2\n")
    keys = {"cwd": "sub", "envFile": "${workspaceFolder}/.env", "env": {"C": "${userHome}"}}
    config = Config(home, "vscode", home.work / ".vscode/mcp.json", mail=stdio(server, **keys))
    assert KEY not in home.run("import", config.path).output + home.profile_file().read_text()
    run = started(home, server)
    assert run.cwd == str(home.work / "sub")
    assert [run.env[it] for it in ("API_KEY", "A", "B", "C")] == [
        KEY,
        "1",
        "${A}",
        home.env["HOME"],
    ]


def test_codexs_filters_and_forwarded_variables_hold(home, full_server):
    tools = {"enabled_tools": ["read_message", "forward", "send_*"], "disabled_tools": ["forward"]}
    entry = stdio(full_server, env_vars=["TEAM", "UNSET"], cwd=str(home.root), **tools)
    home.run("import", Config(home, "codex", mail=entry).path)
    assert list(home.connect(env={"TEAM": "a", "OTHER": "b"}).listed) == ["read_message"]
    run = full_server.run
    assert (run.env["TEAM"], run.env.get("OTHER"), run.cwd) == ("a", None, str(home.root))


def test_codexs_headers_are_sent(home, web):
    names = {"bearer_token_env_var": "TOKEN", "env_http_headers": {"X-Team": "TEAM"}}
    entry = {"url": web.url, "http_headers": {"X-Plan": "free"}, **names}
    home.run("import", Config(home, "codex", mail=entry).path)
    home.connect(env={"TOKEN": KEY, "TEAM": "a"})
    sent = web.exchanges.items[-1].headers
    assert (sent["Authorization"], sent["X-Team"], sent["X-Plan"]) == (f"Bearer {KEY}", "a", "free")


def test_a_hosts_own_client_is_kept_and_its_secret_is_stored(home):
    auth = {"CLIENT_ID": "mine", "CLIENT_SECRET": KEY, "scopes": ["read"], "odd": 1}
    config = Config(home, mail={"url": "https://mail.example/mcp", "auth": auth})
    assert "`auth.odd` has no counterpart" in home.run("import", config.path).stdout
    oauth = imported(home)["oauth"]
    assert (oauth["client_id"], oauth["scopes"]) == ("mine", ["read"])
    assert oauth["client_secret"].startswith("${")


@pytest.mark.parametrize(
    "host, entry, reason",
    [
        ("vscode", stdio(["x"], sandboxEnabled=True), "sandbox"),
        ("vscode", stdio(["x"], envFile="/no/such/file"), "cannot be read"),
        ("zed", stdio(["x"], remote=True), "another machine"),
        ("codex", stdio(["x"], environment_id="cloud"), "another machine"),
        ("claude-code", {"type": "ws", "url": "wss://a.example"}, "HTTP only"),
        ("gemini", stdio(["x"], excludeTool=["a"]), "excludeTools"),
    ],
)
def test_a_server_that_would_lose_a_limit_or_not_work_is_refused(home, host, entry, reason):
    assert reason in home.run("import", Config(home, host, mail=entry).path, code=1).stderr
    assert home.json("list") == []


def test_the_filters_of_the_file_and_of_the_profile_both_hold(home, full_server):
    home.write_profile(
        '[mcp_servers.Mail]\nenv = { A = "1" }\n'
        '[mcp_servers.Mail.tools]\ninclude = ["*_message"]\nexclude = ["delete_*"]\n'
    )
    tools = {"include": ["read_message", "send_message", "forward"], "exclude": ["send_message"]}
    config = Config(home, "hermes", mail=stdio(full_server, env={"B": "2"}, tools=tools))
    home.run("import", config.path)
    assert list(home.connect().listed) == ["read_message"]
    assert (full_server.run.env["A"], full_server.run.env["B"]) == ("1", "2")


def test_a_key_that_is_a_placeholders_default_is_stored_and_never_shown(home, server):
    config = Config(home, "claude-code", mail=stdio(server, env={"API_KEY": f"${{MINE:-{KEY}}}"}))
    said = (
        home.run("import", config.path, "--dry-run").output + home.run("import", config.path).output
    )
    assert KEY not in said and holding(home.path / "profiles", KEY) == []
    assert started(home, server).env["API_KEY"] == KEY


def test_arguments_that_hermes_takes_as_a_quoted_list_are_protected_whole(home, server):
    command, *args = server.command
    config = Config(home, "hermes", mail={"command": command, "args": repr(args)})
    home.run("protect", "--yes")
    assert config.connect().listed
    home.run("unprotect", "--yes")
    assert config.text == config.original
