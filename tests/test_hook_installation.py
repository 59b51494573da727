"""`protect` installs the hook, and `hosts` and `doctor` say what it covers."""

import json
import re
import subprocess

import pytest

from rig.configs import Config, stdio
from rig.extensions import save, states
from rig.home import ASKFIRST
from rig.hooks import HOSTS, event


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("host", HOSTS)
def test_a_shell_runs_the_line_whatever_its_paths_hold(home, person, host):
    odd, user = home.root / 'it\'s "$a" b', home.root / "user"
    odd.mkdir()
    (odd / "askfirst").symlink_to(ASKFIRST)
    home.env["ASKFIRST_HOME"] = str(odd / "home")
    home.run("protect", "--host", host, "--yes", env={"PATH": str(odd)})
    [text] = [content.decode() for content in files_in(user).values() if content]
    line = json.loads(re.search(r'command"?: (".*")', text)[1])
    assert str(ASKFIRST) not in line

    home.serve()
    hook = home.spawn(["sh", "-c", line], {"ASKFIRST_HOME": ""}, stdin=subprocess.PIPE)
    hook.stdin.write(json.dumps(event(host, "send_message")).encode())
    hook.stdin.close()
    person.answer(person.question("send_message"), "deny")
    assert hook.wait() == 2
    home.quit()
    home.run("unprotect", "--yes")
    assert files_in(user) == {}


def test_only_a_host_that_is_found_gets_the_hook_and_only_after_a_yes(home):
    config, user = Config(home), home.root / "user"
    before = files_in(user)
    assert "hook cursor" in home.run("protect", "--dry-run").stdout
    assert files_in(user) == before
    assert "Installed the hook in Cursor" in home.run("protect", "--yes").stdout
    assert files_in(user).keys() - before.keys() == {config.path.with_name("hooks.json")}


def test_a_named_file_is_the_only_one_that_changes(home, server):
    config = Config(home, mail=stdio(server))
    hooks = config.path.with_name("hooks.json")
    home.run("protect", "--file", config.path, "--yes")
    assert not hooks.exists()
    home.run("protect", "--file", hooks, "--yes")
    home.run("unprotect", "--file", config.path, "--yes")
    assert states(home) == {"mail": "hooked"}
    home.run("unprotect", "--file", hooks, "--yes")
    assert states(home) == {"mail": "unprotected"} and not hooks.exists()


def test_a_file_that_git_tracks_is_guarded_as_it_is_unless_its_project_turns_hooks_off(home):
    config = Config(home, "claude-code", home.work / ".mcp.json", mail=stdio(["sh"]))
    for words in (["init", "-q"], ["add", "."]):
        subprocess.run(["git", *words], cwd=home.work, env=home.env, check=True)
    shown = home.run("protect", "--yes").stdout
    assert "The hook guards its servers" in shown and "connectors" not in shown
    assert config.text == config.original and "protected by hook" in home.run("hosts").stdout

    save(home.work / ".claude/settings.json", {"disableAllHooks": True})
    shown = home.run("protect", "--yes").stdout
    assert "disableAllHooks" in shown and "The hook guards" not in shown
    assert states(home) == {"mail": "unprotected"}


@pytest.mark.parametrize(("host", "advice"), [("codex", "/hooks"), ("hermes", "agree when")])
def test_a_host_that_wants_the_hook_trusted_is_said_to(home, host, advice):
    assert advice in home.run("protect", "--host", host, "--yes").stdout
    assert advice in home.run("doctor").stdout


def test_doctor_follows_the_hook_from_missing_to_damaged(home):
    def finding(code=0):
        checks = home.json("doctor", code=code)
        return next(it["detail"] for it in checks if it["name"] == "Cursor's hook")

    hooks = Config(home).path.with_name("hooks.json")
    assert "askfirst protect --host cursor" in finding()
    home.run("protect", "--yes")
    assert finding() == "It is on."
    hooks.write_text(hooks.read_text().replace("true", "false"))
    assert "may miss calls" in finding(code=1)
