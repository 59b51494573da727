"""No grant lets a server reach Askfirst's own files, or change a host's config unasked."""

import pytest

from rig import real
from rig.profiles import profile
from rig.tools import READ, RUN, tool

COPY = tool("copy_path", "Copy a file or folder.", "source", "destination")
DELETE = tool("delete_path", "Permanently delete a file or folder.", "path")


@pytest.fixture
def files(gate):
    """A host whose calls to the real filesystem server all run. That covers the home too."""
    return gate.trusted(real.filesystem(gate.root))


@pytest.fixture
def shell(gate):
    server = gate.mock([READ, RUN, COPY, DELETE])
    gate.write_profile(profile(mode="trust", allow=["*"]))
    host = gate.acknowledged(server)
    host.server = server
    return host


def is_barred(host, name, **arguments):
    reply = host.call(name, {key: str(value) for key, value in arguments.items()})
    return reply.refused and "Askfirst's own files" in reply.text


def test_a_path_in_the_home_is_refused_however_it_is_spelt(gate, files):
    (gate.work / "link").symlink_to(gate.path)
    (gate.work / "dangling").symlink_to(gate.path / "profiles/new.toml")
    before = gate.profile_file().read_text()
    for path in [
        gate.profile_file(),
        f"{gate.work}/../home//./store.json",
        f"{gate.work}/missing/{'./' * 50000}../../home/vault.json",
        gate.work / "link/vault.json",
        gate.work / "dangling",
        "~/../home/vault.json",
        "home/vault.json",
        "../home/vault.json",
        f" '{gate.path}/vault.json' ",
        f"file://{gate.root}/%68ome/vault.json",
        "$ASKFIRST_HOME/vault.json",
        "${HOME}\\..\\home\\vault.json",
        f"{gate.root}/HOME/vault.json",
        "~/.local/share/askfirst/vault.json",
    ]:
        assert is_barred(files, "read_text_file", path=path), path
        assert is_barred(files, "write_file", path=path, content=""), path
    paths = [str(gate.work), str(gate.path / "vault.json")]
    assert files.call("read_multiple_files", {"paths": paths}).refused
    assert gate.profile_file().read_text() == before
    assert {row["decision"] for row in gate.json("audit", "--kind", "call")} == {"refused"}


def test_another_home_and_a_linked_profile_are_out_of_reach_too(gate, files):
    other = gate.work / "deep/er/other"
    gate.run("--home", other, "secret", "set", "A", input="b")
    assert is_barred(files, "read_text_file", path=other / "vault.json")
    assert is_barred(files, "move_file", source=gate.work / "deep", destination=gate.work / "b")
    (kept := gate.work / "dotfiles.toml").write_text("")
    gate.profile_file("work").symlink_to(kept)
    assert is_barred(files, "write_file", path=kept, content='mode = "trust"')


def test_a_folder_above_a_home_can_be_read_and_added_to_but_not_carried_off(gate, shell):
    (note := gate.work / "note").write_text("")
    (gate.work / "planted/home").mkdir(parents=True)
    assert is_barred(shell, "delete_path", path=gate.root)
    assert is_barred(shell, "delete_path", path=f"{gate.root}/*")
    assert is_barred(shell, "copy_path", source=gate.root, destination=gate.work / "copy")
    assert is_barred(shell, "copy_path", source=gate.work / "planted/home", destination=gate.root)
    assert shell.server.ran == []
    assert shell.call("read_message", {"path": str(gate.root)}).ok
    assert shell.call("copy_path", {"source": str(note), "destination": str(gate.root)}).ok
    assert shell.call("delete_path", {"path": str(gate.work / "planted")}).ok


def test_a_command_that_names_the_home_is_refused(gate, shell):
    for command in [
        f"cat {gate.path}/vault.json",
        f"echo x >{gate.root}/ho'me'/store.json",
        f"cat {gate.root}/h?m*/vault.json | wc",
        f"cd {gate.root} && cat home/vault.json",
        f"python -c \"open('{gate.path}/vault.json').read()\"",
        f"ls; rm -r {gate.root}",
    ]:
        assert is_barred(shell, "run_command", command=command), command
    for command in [f"ls {gate.root}; rm note", f"cp note {gate.root}", "cd / && du -s ."]:
        assert shell.call("run_command", {"command": command}).ok, command


def test_a_note_may_speak_of_the_home(gate, files):
    arguments = {"path": str(gate.work / "note"), "content": f"{gate.path}/vault.json"}
    assert files.call("write_file", arguments).ok


def test_a_resource_in_the_home_is_not_read(gate, shell):
    reply = shell.ask("resources/read", {"uri": f"file://{gate.path}/vault.json"})
    assert "Askfirst's own files" in reply.text and b"resources/read" not in shell.server.received


def test_a_change_to_a_hosts_config_or_hooks_asks_whatever_the_grant(gate, files, person):
    user, project = gate.root / "user", gate.work / "shop"
    for folder in (user / ".cursor", project / "staged", gate.work / "dotfiles"):
        folder.mkdir(parents=True)
    (project / ".mcp.json").write_text("{}")
    (linked := gate.work / "dotfiles/cursor.json").write_text("{}")
    (user / ".cursor/mcp.json").symlink_to(linked)
    for path in [
        "~/.cursor/mcp.json",
        linked,
        user / ".config/Claude/claude_desktop_config.json",
        user / ".claude/settings.json",
        project / ".mcp.json",
        project / ".github/hooks/before.json",
    ]:
        assert person.is_asked(files, "write_file", {"path": str(path), "content": ""}), path
        # Three denials in a row would silence the tool.
        gate.run("new-session")
    for source, destination in [
        (user / ".cursor", user / "old"),
        (project, gate.work / "old"),
        (project / "staged", project / ".cursor"),
    ]:
        move = {"source": str(source), "destination": str(destination)}
        assert person.is_asked(files, "move_file", move), move

    assert files.call("read_text_file", {"path": str(linked)}).ok
    assert files.call("write_file", {"path": str(user / ".cursor/rules.md"), "content": ""}).ok
    call = files.start_call("write_file", {"path": str(project / ".mcp.json"), "content": "[]"})
    question = person.question("write_file")
    assert str(project / ".mcp.json") in question["reason"]
    person.answer(question, "once")
    assert call.reply().ok and (project / ".mcp.json").read_text() == "[]"
