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

SETTLE_SECONDS, IDLE_SECONDS = 15, 30
TRAY, EMPTY = "Askfirst", "empty tray app"


def wakings(process: int) -> float:
    """How often any of its threads has gone to sleep."""
    lines = (task / "status" for task in Path(f"/proc/{process}/task").iterdir())
    lines_of_all = (line for status in lines for line in status.read_text().splitlines())
    return sum(int(line.split()[1]) for line in lines_of_all if line.startswith("voluntary_ctxt"))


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
        before = {case: wakings(process) for case, process in processes.items()}
        time.sleep(IDLE_SECONDS)
        woken = {case: [wakings(process) - before[case]] for case, process in processes.items()}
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
