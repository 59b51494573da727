"""`doctor`, completions and the manual page."""

import subprocess

import pytest

from rig.configs import Config, stdio


def findings(home, name, code=0, **options):
    checks = home.json("doctor", code=code, **options)
    return [(check["state"], check["detail"]) for check in checks if check["name"] == name]


def test_doctor_follows_a_server_from_unprotected_to_connected(home, server):
    config = Config(home, mail=stdio(server))
    [(state, detail)] = findings(home, "mail in Cursor")
    assert state == "warning" and "askfirst protect --host cursor" in detail
    home.run("protect", "--yes")
    assert "Quit Cursor" in findings(home, "mail in Cursor")[0][1]
    config.connect()
    assert findings(home, "mail in Cursor") == [("ok", "It is protected.")]
    assert findings(home, "gate") == [("ok", "It is running.")]


def test_a_command_is_looked_for_on_the_path_that_the_host_gave(home):
    program = home.work / "mail-server"
    program.write_text("#!/bin/sh\n")
    program.chmod(0o755)
    terminal = {"PATH": f"{home.work}:{home.env['PATH']}"}
    config = Config(home, mail={"command": "mail-server"})
    home.run("protect", "--yes")
    assert len(findings(home, "mail in Cursor", env=terminal)) == 1

    config.launch().ask("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}})
    state, detail = findings(home, "mail in Cursor", code=1, env=terminal)[-1]
    assert state == "problem" and f"write {program} instead" in detail


def test_an_entry_whose_shim_is_gone_is_a_problem_that_protect_mends(home):
    Config(home, mail=stdio(["/gone/askfirst", "connect", "mail", "--", "sh"]))
    assert "no longer at /gone/askfirst" in findings(home, "mail in Cursor", code=1)[-1][1]
    home.run("protect", "--yes")
    home.run("doctor")


def test_a_keyring_that_has_gone_is_a_problem(keyring, home):
    assert findings(home, "keyring")[0][0] == "ok"
    gone = {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={home.root}/gone"}
    assert findings(home, "keyring", code=1, env=gone)[0][0] == "problem"


def test_a_desktop_without_notifications_or_a_tray_is_told_what_to_do(keyring, home):
    assert "dunst" in findings(home, "notifications")[0][1]
    assert "AppIndicator" in findings(home, "tray")[0][1]


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "powershell"])
def test_completions_know_the_commands(home, shell):
    assert "unprotect" in home.run("completions", shell).stdout


def test_bash_completes_a_hosts_name(home):
    ask = "COMP_WORDS=(askfirst protect --host cu) COMP_CWORD=3; _askfirst askfirst cu --host"
    script = f"{home.run('completions', 'bash').stdout}\n{ask}\necho $COMPREPLY"
    assert subprocess.check_output(["bash"], input=script, text=True) == "cursor\n"


def test_the_manual_page_has_each_commands_options(home):
    page = home.run("man").stdout
    assert ".TH askfirst 1" in page and r"\-\-move\-keys" in page and "askfirst secret set" in page


def test_no_command_needs_the_keyring_while_a_gate_runs(keyring, home, server):
    home.serve()
    home.acknowledged(server)
    no_bus = {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={home.root}/absent"}
    checks = {row["name"]: row["state"] for row in home.json("doctor", env=no_bus, code=None)}
    assert checks["keyring"] == checks["database"] == "ok"
    assert "intact" in home.run("audit", "verify", env=no_bus).stdout


def test_a_flatpak_host_is_named_as_not_covered(home):
    (home.root / "user/.var/app/com.visualstudio.code").mkdir(parents=True)
    [(state, detail)] = findings(home, "VS Code")
    assert state == "warning" and "Flatpak" in detail
    assert "Flatpak" in home.run("hosts").stdout


def test_a_self_test_without_the_app_says_so_and_still_saves_its_report(gate):
    assert "needs the Askfirst app" in gate.run("doctor", "--self-test", code=1).stdout
    [report] = gate.work.glob("askfirst-self-test-*.txt")
    assert "needs the Askfirst app" in report.read_text()
