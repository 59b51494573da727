"""Claude Code, Gemini CLI and Codex themselves, each with an empty home and a scripted model.

Each has one server behind the shim and one that no entry wraps, and its own prompts are off.
"""

import json
import os
import subprocess
import tempfile

import pytest

from rig import real
from rig.configs import Config, inline_toml, stdio
from rig.models import Model
from rig.tools import MAIL, SEND
from rig.waiting import DEADLINE

MESSAGE = {"to": "info@other.example", "body": "Hello"}


def claude_code(home, model, server, tool):
    env = {
        "ANTHROPIC_BASE_URL": model.address,
        "ANTHROPIC_API_KEY": "unused",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "ENABLE_TOOL_SEARCH": "false",
    }
    # A container's only user is root, to whom it gives this mode only there.
    env |= {"IS_SANDBOX": "1"} if os.getuid() == 0 else {}
    return [*real.CLAUDE_CODE, "--permission-mode", "bypassPermissions", "-p", "Go."], env


def codex(home, model, server, tool):
    provider = {"name": "scripted", "base_url": model.address + "/v1", "wire_api": "responses"}
    settings = {
        "model": "scripted",
        "model_provider": "scripted",
        "model_providers.scripted": provider,
        "analytics.enabled": False,
        "check_for_update_on_startup": False,
        "features.plugins": False,
        "features.apps": False,
        f"mcp_servers.{server}.required": True,
        f"mcp_servers.{server}.default_tools_approval_mode": "approve",
    }
    flags = [word for key, it in settings.items() for word in ("-c", f"{key}={inline_toml(it)}")]
    # A person trusts the hook in Codex's own dialog, which a test has no terminal for.
    flags += ["--dangerously-bypass-hook-trust", "--skip-git-repo-check"]
    return [*real.CODEX, "exec", *flags, "Go."], {}


def gemini(home, model, server, tool):
    call = {"functionCall": {"name": f"mcp_{server}_{tool}", "args": model.call[1]}}
    script = real.gemini_script(home.root / "model.jsonl", call, {"text": "Done."})
    return [*real.GEMINI, *script, "--yolo", "--prompt", "Go."], {"GEMINI_API_KEY": "unused"}


HOSTS = {"claude-code": claude_code, "codex": codex, "gemini": gemini}


@pytest.fixture
def model():
    with Model() as model:
        yield model
        model.shutdown()


def set_up(home, host, wrapped, bare):
    config = Config(home, host, notes=stdio(wrapped))
    if host == "gemini":
        config.path.write_text(json.dumps(json.loads(config.text) | real.GEMINI_OFFLINE))
    home.run("protect", "--host", host, "--yes")
    if host == "codex":
        config.path.write_text(f"{config.text}\n[mcp_servers.mail]\n{''.join(toml(bare))}")
    else:
        content = json.loads(config.text)
        content["mcpServers"]["mail"] = stdio(bare)
        config.path.write_text(json.dumps(content))


def toml(server):
    return (f"{key} = {inline_toml(value)}\n" for key, value in stdio(server).items())


@pytest.mark.parametrize("host", HOSTS)
def test_a_bare_servers_send_waits_and_a_wrapped_server_asks_once(gate, person, model, host):
    wrapped, bare = gate.mock([SEND | {"name": "send_note"}]), gate.mock([*MAIL, SEND])
    set_up(gate, host, wrapped, bare)

    def run(server, tool, answer):
        model.call = (tool, MESSAGE)
        command, env = HOSTS[host](gate, model, server, tool)
        with tempfile.TemporaryFile("w+") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            process = gate.spawn(command, env, **streams)
            try:
                question = person.question(tool, server=server)
                assert bare.ran == [] and wrapped.ran == []
                person.answer(question, answer)
                assert process.wait(DEADLINE) == 0
            finally:
                output.seek(0)
                print(said := output.read())
        return said + "".join(model.heard)

    assert "The user denied it" in run("mail", "send_message", "deny")
    run("notes", "send_note", "once")
    assert (bare.ran, wrapped.ran) == ([], ["send_note"])
    decided = [(row["server"], row["decision"]) for row in gate.json("audit", "--kind", "call")]
    assert decided == [("mail", "denied"), ("notes", "allowed")]
