"""No diff, note or error shows a key, wherever in a host's file it is."""

import json

import pytest

from rig.configs import FILES, Config, stdio

KEY = "".join(["Zq8r", "41xT", "m0Lp", "77aB"])
ENTRIES = {
    "flag": stdio(["x", "--api-key", KEY]),
    "joined flag": stdio(["x", f"--token={KEY}"]),
    "bare key": stdio(["x", "ghp_" + KEY * 2 + "abcd"]),
    "header": stdio(["x", "--header", f"Authorization: Bearer {KEY}"]),
    "password": stdio(["x", f"postgres://me:{KEY}@db/shop"]),
    "variable": stdio(["x"], env={"API_KEY": f'a"/{KEY}'}),
    "default": stdio(["x"], env={"MINE": f"${{API_KEY:-{KEY}}}"}),
    "query": {"url": f"https://a.example/mcp?key={KEY}"},
    "client": {"url": "https://a.example/mcp", "oauth": {"clientSecret": KEY}},
}


def everything_said(home, config):
    commands = [("import", config.path, "--dry-run"), ("protect", "--yes"), ("unprotect", "--yes")]
    return "".join(home.run(*words, code=None).output for words in commands)


@pytest.mark.parametrize("host", ["claude-code", "codex", "hermes"])
@pytest.mark.parametrize("place", ENTRIES)
def test_a_key_in_an_entry_or_its_neighbour_is_never_shown(home, host, place):
    config = Config(home, host, mail=ENTRIES[place], other=stdio(["y"]))
    if host == "claude-code":
        config.path.write_text(json.dumps(json.loads(config.text)))
    said = everything_said(home, config)
    assert "connect" in said and KEY not in said


@pytest.mark.parametrize(
    "host, text",
    [
        ("cursor", '{"mcpServers": {"a": {"command": "x", "args": [\n"--key",\n"KEY"\n]}}}'),
        ("cursor", '{"mcpServers": {"a": {"command": "x --api-key KEY"}}}'),
        ("cursor", '{"mcpServers": {"a": {\n// "args": ["--key", "KEY"],\n"command": "x"}}}'),
        ("claude-code", '{"primaryApiKey":\n"KEY",\n"mcpServers": {"a": {"command": "x"}}}'),
        ("codex", '[mcp_servers.a]\n# env = { API_KEY = "KEY" }\ncommand = "x"\n'),
        ("hermes", "mcp_servers:\n a:\n  env:\n   TOKEN: |\n    first\n    KEY\n  command: x\n"),
        ("hermes", "mcp_servers:\n a:\n  command: x\n  args: --key KEY\n"),
    ],
)
def test_a_key_on_a_line_beside_an_edit_is_never_shown(home, host, text):
    config = Config(home, host)
    config.path.write_text(text.replace('"KEY"', f'"{KEY}"').replace(" KEY", f" {KEY}"))
    said = everything_said(home, config)
    assert "[masked]" in said and KEY not in said


@pytest.mark.parametrize("host", FILES)
@pytest.mark.parametrize("damage", ['"{}', '{}"', '"{}" "', "*{}", '"\\{}"', "@{}", "!{}!a b"])
def test_a_key_on_a_broken_line_is_never_shown(home, host, damage):
    config = Config(home, host, mail=stdio(["x"], env={"API_KEY": KEY}))
    config.path.write_text(config.text.replace(f'"{KEY}"', damage.format(KEY)))
    assert KEY not in everything_said(home, config)
