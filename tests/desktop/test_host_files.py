"""The tray app watches hosts' files, and keeps commands from unprotecting them."""

import json
import subprocess
from pathlib import Path

from desk.main_window import MainWindow

from rig.configs import SETTINGS, Config, stdio
from rig.extensions import Bundle, save


def open_in_cursor(home, project):
    state = Path(home.env["HOME"]) / SETTINGS / "Cursor/User/workspaceStorage" / project.name
    state.mkdir(parents=True)
    (state / "workspace.json").write_text(json.dumps({"folder": project.as_uri()}))


def shared_entry(home, project, server):
    Config(home, path=project / ".cursor/mcp.json", db=stdio(server))
    for words in (["init", "-q"], ["add", "."]):
        subprocess.run(["git", *words], cwd=project, env=home.env, check=True)


def test_a_server_that_appears_unwrapped_is_told_of(idle_app, notes, home, server):
    config = Config(home, mail=stdio(server))
    home.run("protect", "--yes")
    idle_app.start()
    config.write({"mail": stdio(server)})
    notes.wait("Cursor has a server that is protected only by the hook")
    Config(home, "claude-desktop", one=stdio(server), two=stdio(server))
    notes.wait("one and two can run tools")


def test_a_hook_that_is_switched_off_or_taken_out_is_told_of_and_put_back(idle_app, notes, home):
    settings = home.root / "user/.claude/settings.json"
    home.run("protect", "--host", "claude-code", "--yes")
    window = MainWindow(idle_app.start().window(None)).choose("Done")
    save(settings, json.loads(settings.read_text()) | {"disableAllHooks": True})
    notes.wait("disableAllHooks")
    window.wait("Nothing yet today").go("AI apps").wait("disableAllHooks").assert_accessible()
    save(settings, {})
    notes.wait("hook was taken out of Claude Code")
    window.choose("Install the hook…").wait("the hooks of Claude Code").choose("Protect")
    window.wait("Restart Claude Code").confirm("Done").wait("The hook also asks")


def test_an_extension_that_is_updated_or_switched_on_is_told_of(idle_app, notes, home, server):
    bundle = Bundle(home, server)
    window = MainWindow(idle_app.start().window(None)).wait("the extension My Mail 1.0.0")
    window.choose("Protect").wait("What is not covered").wait("Connectors added on claude.ai")
    bundle.update("2.0.0")
    notes.wait("My Mail was updated to 2.0.0 in Claude Desktop")
    bundle.turn(True)
    notes.wait("My Mail can run tools without Askfirst")


def test_a_command_may_protect_but_the_window_decides_on_unprotecting(app, home, server):
    config = Config(home, mail=stdio(server))
    home.run("protect", "--yes")
    assert "window" in home.run("unprotect", "--yes", code=1).stderr
    assert config.text != config.original


def test_a_projects_entry_is_told_of_whenever_it_comes_to_light(idle_app, notes, home, server):
    shop, billing, blog = (home.root / name for name in ("shop", "billing", "blog"))
    config = Config(home, mail=stdio(server))
    home.run("protect", "--yes", "--file", config.path)
    config.write({"mail": stdio(server)})
    billing.mkdir()
    open_in_cursor(home, billing)
    idle_app.start()
    notes.wait("mail can run tools")

    shared_entry(home, shop, server)
    open_in_cursor(home, shop)
    notes.wait("db in shop can run tools")
    shared_entry(home, billing, server)
    notes.wait("db in billing can run tools")

    home.quit()
    shared_entry(home, blog, server)
    open_in_cursor(home, blog)
    idle_app.start()
    notes.wait("db in blog can run tools")


def test_what_is_left_unprotected_is_said_and_has_its_button(idle_app, home, server):
    Config(home, mail=stdio(server))
    for name in ("billing", "blog"):
        Config(home, path=home.root / name / ".cursor/mcp.json", git=stdio(server))
        open_in_cursor(home, home.root / name)
    # With no hook, nothing covers the shared file.
    (home.root / "user/.cursor/hooks.json").write_text("{")
    shared_entry(home, shop := home.root / "shop", server)
    open_in_cursor(home, shop)
    window = MainWindow(idle_app.start().window(None)).wait("The change to Cursor in billing")
    assert "The change to Cursor in blog" in window.text and "not covered" in window.text
    window.choose("Protect").wait("still does not ask for db").choose("Show me")
    window.wait("3 of 4 servers protected").assert_accessible()
    assert window.script("return document.querySelector('[role=switch]').checked")
    window.choose("Protect the rest…").wait("Only shared files are left").click("Also protect")
    window.choose("Protect").wait("Restart Cursor").confirm("Done").wait("4 of 4 servers")
