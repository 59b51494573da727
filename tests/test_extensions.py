"""Extensions and plugins: finding them, and protecting those that an entry can stand in for."""

import json
import shutil

import pytest

from rig.configs import Config, stdio
from rig.extensions import Bundle, gemini_extension, save, states


def test_a_bundle_runs_behind_the_shim_and_unprotect_gives_it_back(home, server, person):
    bundle, config = Bundle(home, server), Config(home, "claude-desktop")
    switch = bundle.switch.read_text()
    assert "the extension My Mail 1.0.0" in home.run("hosts").stdout
    home.run("protect", "--yes")
    assert not bundle.is_on and states(home) == {"mail": "protected"}
    assert "nothing more" in home.run("protect", "--yes").stdout

    assert person.is_asked(config.connect(), "create_draft")
    assert server.run.env["FOLDER"] == f"{home.env['HOME']}/mail"
    home.run("unprotect", "--yes")
    assert (config.text, bundle.switch.read_text()) == (config.original, switch)


def test_the_entry_alone_tells_which_bundle_to_switch_on_again(home, server):
    bundle, config = Bundle(home, server), Config(home, "claude-desktop", mail=stdio(["sh"]))
    home.run("protect", "--yes")
    assert states(home) == {"mail": "protected", "mail extension": "protected"}
    shutil.rmtree(home.path)
    home.run("unprotect", "--yes")
    assert bundle.is_on and list(json.loads(config.text)["mcpServers"]) == ["mail"]


@pytest.mark.parametrize(
    ("settings", "env", "reason"),
    [
        ({"token": "__encrypted__:abc"}, {}, "secret setting `token`"),
        ({"command": []}, {}, "`command` has no value"),
        ({}, {"PATH": "/nowhere"}, "needs `node`"),
    ],
)
def test_a_bundle_that_an_entry_cannot_start_stays_on_and_the_reason_is_given(
    home, server, settings, env, reason
):
    bundle = Bundle(home, server, **settings)
    assert reason in home.run("protect", "--yes", env=env).stdout
    assert bundle.is_on and reason in home.run("hosts", env=env).stdout


def test_a_bundle_is_left_alone_if_it_is_off_or_its_entry_is_not_written(home, server):
    bundle, config = Bundle(home, server), Config(home, "claude-desktop")
    home.run("protect", "--yes", "--file", config.path)
    config.path.chmod(0o444)
    assert "read-only" in home.run("protect", "--yes", code=1).stderr
    assert bundle.is_on
    bundle.turn(False)
    home.run("protect", "--yes")
    assert states(home) == {"mail": "off"} and config.text == config.original


def test_the_entry_follows_an_update_and_goes_with_its_bundle(home, server):
    bundle, config = Bundle(home, server), Config(home, "claude-desktop")
    home.run("protect", "--yes")
    bundle.update("2.0.0", "main.js")
    assert "has been updated" in home.run("doctor", code=1).stdout
    bundle.turn(True)
    assert "not covered" in home.run("hosts").stdout
    home.run("protect", "--yes")
    assert str(bundle.folder / "main.js") in config.entry()["args"] and not bundle.is_on

    shutil.rmtree(bundle.folder)
    assert "has been removed" in home.run("doctor", code=1).stdout
    home.run("protect", "--yes")
    assert states(home) == {}


def test_geminis_extensions_get_an_entry_or_else_the_hook(home, server, person):
    config, folder = Config(home, "gemini"), gemini_extension(home, "mail", server)
    gemini_extension(home, "far", {"httpUrl": "https://far.example/mcp"})
    gemini_extension(home, "keyed", stdio(["sh"]), settings=[{"name": "Key", "envVar": "KEY"}])
    gemini_extension(home, "idle", stdio(["sh"]))
    rules = {"idle": {"overrides": [f"!{home.env['HOME']}/*"]}}
    rules["mail"] = {"overrides": [f"!{home.env['HOME']}/one-project/*"]}
    save(folder.with_name("extension-enablement.json"), rules)
    home.run("protect", "--yes")
    assert states(home) == {"mail": "protected", "far": "hooked", "keyed": "hooked", "idle": "off"}

    assert person.is_asked(config.connect(), "create_draft")
    assert server.run.env["AT"] == str(folder)
    home.run("unprotect", "--yes")
    assert config.text == config.original


def test_the_servers_of_plugins_are_listed_and_the_hook_covers_them(home):
    user, entry = home.root / "user", {"command": "sh"}
    plugins = {f"{it}@shop": [{"installPath": str(user / it)}] for it in ("one", "two", "off")}
    save(user / ".claude/plugins/installed_plugins.json", {"version": 2, "plugins": plugins})
    save(user / ".claude/settings.json", {"enabledPlugins": {"off@shop": False}})
    save(user / "one/.mcp.json", {"flat": entry})
    save(user / "two/.claude-plugin/plugin.json", {"mcpServers": {"inline": entry}})
    save(user / "off/.mcp.json", {"mcpServers": {"idle": entry}})
    save(user / ".cursor/plugins/cache/shop/web/abc/mcp.json", {"mcpServers": {"web": entry}})
    running = ["flat", "inline", "web"]
    assert states(home) == dict.fromkeys(running, "unprotected") | {"idle": "off"}
    home.run("protect", "--yes")
    assert states(home) == dict.fromkeys(running, "hooked") | {"idle": "off"}
