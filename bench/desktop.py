"""The tray app. It needs the throw-away desktop of scripts/desktop-session."""

import contextlib
import json
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from host import Host
from routes import FILESYSTEM, running_gate
from size import resident
from speed import time_to_first_list
from table import Row, interleave

# GLib ends its spare threads 15 seconds after their last work.
SETTLE_SECONDS, IDLE_SECONDS = 25, 30
TRAY, EMPTY = "Askfirst", "empty tray app"


def sleeps(process: int) -> dict[str, int]:
    """How often each of its threads has gone to sleep."""
    return {
        task.name: int(line.split()[1])
        for task in Path(f"/proc/{process}/task").iterdir()
        for line in (task / "status").read_text().splitlines()
        if line.startswith("voluntary_ctxt")
    }


def wakings(before: dict[str, int], after: dict[str, int]) -> float:
    """A thread that has ended takes its count with it, and woke at least once."""
    ended = len(before.keys() - after.keys())
    return ended + sum(count - before.get(thread, 0) for thread, count in after.items())


@contextlib.contextmanager
def running(*command: str) -> Iterator[subprocess.Popen[str]]:
    process = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def idle(program: Path, rounds: int) -> Iterator[Row]:
    empty_app = str(program.with_name("examples") / "empty_tray")
    with running_gate(program, tray=True) as gate, running(empty_app) as empty:
        processes = {EMPTY: empty.pid, TRAY: gate.process.pid}
        time.sleep(SETTLE_SECONDS)
        before = {case: sleeps(process) for case, process in processes.items()}
        time.sleep(IDLE_SECONDS)
        woken = {case: [wakings(before[case], sleeps(processes[case]))] for case in processes}
        figures = {case: [resident(process)] for case, process in processes.items()}
        yield Row("Resident memory when idle, with no window", "MB", figures, TRAY, EMPTY, 1.25)
        yield Row(f"Woken in {IDLE_SECONDS} idle seconds", "times", woken, TRAY, None, 0)


def notification(program: Path, rounds: int) -> Iterator[Row]:
    """From the host's write of a call until the session bus carries its notification."""
    rule = "type=method_call,interface=org.freedesktop.Notifications,member=Notify"
    with (
        running_gate(program, tray=True) as gate,
        running("dbus-monitor", "--session", rule) as bus,
    ):

        def measure(case: str) -> float:
            if case != "notification":
                return time_to_first_list(FILESYSTEM)
            assert bus.stdout
            with contextlib.closing(Host(gate.shim("files", FILESYSTEM))) as host:
                host.greet()
                # Long enough that the app does not take the rounds for one burst.
                time.sleep(3)
                folder = f"round-{time.monotonic_ns()}"
                call = {"name": "create_directory", "arguments": {"path": folder}}
                started = host.start("tools/call", call)
                next(line for line in bus.stdout if folder in line)
                elapsed = (time.perf_counter_ns() - started) / 1e6
                [question] = json.loads(gate.run("pending", "--json").stdout)
                gate.run("answer", question["id"], "deny").check_returncode()
                return elapsed

        figures = interleave(["server's start", "notification"], min(rounds, 5), measure)
        yield Row("Call to notification", "ms", figures, "notification", "server's start", 0.1)
