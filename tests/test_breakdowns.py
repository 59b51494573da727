"""When a store or the clock fails, calls are refused with the cause, and then work again."""

import glob
import os
import resource
import subprocess
from pathlib import Path

import psutil
import pytest

from rig.profiles import profile
from rig.server import leave_open
from rig.waiting import until


def remembered(home, server):
    host = home.connect(server)
    assert home.person.decide(host, "create_draft", "tool", always=True).ok
    return host


def lasting(home):
    return [grant["tool"] for grant in home.json("grants") if grant["duration"] == "always"]


def first_refusal(host):
    """A few rows may still fit in what is already allotted."""
    calls = (host.call("create_draft", {"subject": "x" * 50_000}) for _ in range(200))
    return next(reply for reply in calls if reply.failed)


def assert_all_are_recorded(home, server):
    assert len(home.json("audit", "--decision", "allowed")) == len(server.ran)
    home.run("audit", "verify")


@pytest.fixture
def small_disk(home):
    """The home is on 8 MB of its own, which only its processes see. Gives a file on it."""
    private = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run(["sh", "-c", f"{' '.join(private)} true"]).returncode:
        pytest.skip("needs a private mount namespace")
    home.path.mkdir(mode=0o700)
    script = 'mount -t tmpfs -o size=8m,mode=700 small "$ASKFIRST_HOME" && echo && read _'
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    holder = subprocess.Popen(
        [*private, "sh", "-c", script],
        env={"ASKFIRST_HOME": home.path, "PATH": os.defpath},
        **pipes,
    )
    assert holder.stdout.readline()
    enter = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
    plain = home.command
    home.command = lambda *words, **options: [*enter, *plain(*words, **options)]
    home.serve()
    seen = Path(f"/proc/{holder.pid}/root{home.path}")
    assert psutil.disk_usage(str(seen)).total == 8 << 20
    yield seen / "filler"
    home.quit()
    home.command = plain
    holder.communicate()


def fill(file):
    with pytest.raises(OSError, match="No space"):
        file.write_bytes(bytes(9 << 20))


def test_a_full_disk_refuses_calls_until_there_is_room(small_disk, home, server):
    host = remembered(home, server)
    fill(small_disk)
    assert "disk" in first_refusal(host).text
    small_disk.unlink()
    assert host.call("create_draft").ok
    assert_all_are_recorded(home, server)


def test_a_revocation_on_a_full_disk_holds_and_is_stored_later(small_disk, home, server, person):
    host = remembered(home, server)
    fill(small_disk)
    first_refusal(host)
    assert "not stored yet" in home.run("revoke", "mail", code=1).output
    small_disk.unlink()
    assert person.is_asked(host, "create_draft")
    home.restart()
    assert lasting(home) == []


def test_a_limit_on_file_size_refuses_calls_and_does_not_end_the_gate(gate, server):
    host = remembered(gate, server)
    unlimited = resource.prlimit(gate.gate.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(gate.gate.pid, resource.RLIMIT_FSIZE, (1, unlimited[1]))
    assert "disk" in first_refusal(host).text
    resource.prlimit(gate.gate.pid, resource.RLIMIT_FSIZE, unlimited)
    assert host.call("create_draft").ok
    assert_all_are_recorded(gate, server)


@pytest.mark.parametrize("damage", [b"not a database " * 1000, b""], ids=["garbage", "emptied"])
def test_a_database_damaged_under_the_gate_is_set_aside_and_written_anew(gate, server, damage):
    host = remembered(gate, server)
    gate.run("audit", "verify")
    (gate.path / "askfirst.db").write_bytes(damage)
    reply = host.call("create_draft")
    # The gate's own upkeep may have come upon it first.
    assert reply.ok or "set aside" in reply.text
    assert host.call("create_draft").ok
    gate.restart()
    assert lasting(gate) == ["create_draft"]
    assert damage in [file.read_bytes() for file in gate.path.glob("*.damaged-*[0-9]")]
    assert "missing" in gate.run("audit", "verify", code=1).output


def test_a_database_deleted_under_the_gate_is_written_anew(gate, server):
    host = remembered(gate, server)
    (gate.path / "askfirst.db").unlink()
    assert host.call("create_draft").ok
    gate.restart()
    assert lasting(gate) == ["create_draft"]


@pytest.mark.parametrize("mishap", ["lock", "stop"])
def test_a_keyring_that_goes_and_returns_loses_nothing(keyring, home, server, person, mishap):
    home.serve()
    host = remembered(home, server)
    call = host.start_call("read_message")
    question = person.question("read_message")
    getattr(keyring, mishap)()
    assert "keyring" in person.answer(question, "tool", always=True, code=1).output
    assert "keyring" in call.reply().text
    assert "not stored yet" in home.run("revoke", "mail", "create_draft", code=1).output
    keyring.stop()
    keyring.start()
    assert person.is_asked(host, "create_draft")
    assert person.decide(host, "search_messages", "tool", always=True).ok
    home.restart()
    assert lasting(home) == ["search_messages"]
    assert_all_are_recorded(home, server)


@pytest.fixture
def set_clock(home):
    """Moves the gate's wall clock and not its monotonic one, as sleep does."""
    libraries = glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")
    if not libraries:
        pytest.skip("needs libfaketime")

    def move(offset):
        (home.work / "next").write_text(offset)
        (home.work / "next").replace(home.work / "clock")

    move("+0")
    faked = {"LD_PRELOAD": libraries[0], "FAKETIME_TIMESTAMP_FILE": str(home.work / "clock")}
    home.serve(env=faked | {"FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1"})
    return move


def test_a_call_that_waited_through_a_sleep_never_runs(set_clock, home, server, person):
    host = home.connect(server)
    call = host.start_call("create_draft")
    question = person.question("create_draft")
    set_clock("+1h")
    person.answer(question, "once", code=None)
    assert "timed out" in call.reply().text and server.ran == []
    assert person.decide(host, "read_message", "once").ok


def test_a_long_sleep_ends_the_session_and_not_a_lasting_grant(set_clock, home, server, person):
    host = remembered(home, server)
    person.decide(host, "read_message", "tool")
    set_clock("+9h")
    assert person.is_asked(host, "read_message")
    assert host.call("create_draft").ok


def test_a_clock_set_back_delays_no_time_out_and_breaks_no_chain(set_clock, home, server):
    server.on_call["read_message"] = leave_open
    host = home.trusted(server)
    home.write_profile(profile(mode="trust", timeout=2))
    call = host.start_call("read_message")
    until(lambda: server.ran, "the call")
    set_clock("-400d")
    assert "timed out" in call.reply().text
    home.write_profile(profile(mode="trust"))
    assert host.call("create_draft").ok
    assert_all_are_recorded(home, server)


def test_a_clock_set_far_ahead_does_not_empty_the_audit_log(set_clock, home, server):
    host = remembered(home, server)
    set_clock("+400d")
    assert host.call("create_draft").ok
    home.run("audit", "verify")
    set_clock("+0")
    assert_all_are_recorded(home, server)
