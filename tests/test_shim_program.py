"""`askfirst connect` turns into the small `askfirst-shim`, and works without it."""

import os
import shutil
import subprocess
from pathlib import Path

import psutil
import pytest

from rig.home import ASKFIRST
from rig.waiting import until

SHIM = ASKFIRST.with_name("askfirst-shim")


def program_of(host):
    return Path(psutil.Process(host.process.pid).exe())


def copy_of_askfirst(home):
    return Path(shutil.copy(ASKFIRST, home.work))


def test_connect_becomes_the_small_program_and_starts_a_gate(home):
    host = home.connect(home.mock())
    assert host.listed and program_of(host) == SHIM


def test_a_link_to_askfirst_finds_the_small_program(home):
    link = home.work / "askfirst"
    link.symlink_to(ASKFIRST)
    host = home.host([str(link), "connect", "mail", "--", *home.mock().command]).handshake()
    assert host.tools() and program_of(host) == SHIM


@pytest.mark.parametrize("beside", ["nothing", "a file that cannot be run"])
def test_a_lone_askfirst_is_its_own_shim_and_outlives_a_gate(home, beside):
    lone = copy_of_askfirst(home)
    if beside != "nothing":
        (home.work / SHIM.name).write_text("")
    host = home.host([str(lone), "connect", "mail", "--", *home.mock().command]).handshake()
    assert host.tools() and program_of(host) == lone
    home.quit()
    home.serve()
    assert host.tools()


def test_a_key_from_a_variable_stays_off_the_shims_command_line(home):
    key = os.urandom(12).hex()
    command = home.command("connect", "mail", "--url", "https://mail.invalid/mcp")
    command += ["--bearer-env", "TOKEN"]
    # With no gate to be had, the address is never opened.
    home.path.mkdir()
    (home.path / "state.json").write_text("damaged")
    shim = home.spawn(command, {"TOKEN": key}, stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    assert b"state.json is damaged" in shim.stderr.readline()
    process = psutil.Process(shim.pid)
    assert Path(process.exe()) == SHIM and process.cmdline() == command
    shim.communicate()


def test_a_wrapped_server_gets_its_hosts_variables_and_no_more(home):
    seen = home.work / "variables"
    script = f"env > {seen}.new; mv {seen}.new {seen}; cat"
    home.launch(["sh", "-c", script], env={"COLOUR": "green"}).start("ping", {})
    until(seen.exists, "the server to start")
    assert "COLOUR=green" in seen.read_text() and "HANDOVER" not in seen.read_text()


def test_the_small_program_is_not_run_by_hand(home):
    done = subprocess.run([SHIM], env=home.env, capture_output=True, text=True)
    assert done.returncode == 2 and "askfirst connect" in done.stderr
