"""Memory, and how costs grow with the work. It reads /proc, so it needs Linux."""

import contextlib
import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from host import Host
from routes import SERVER, Gate, connected, running_gate
from speed import median_call, time_to_first_list
from table import Row, interleave


def resident(process: int) -> float:
    """In megabytes."""
    pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def open_files(process: int) -> float:
    return len(os.listdir(f"/proc/{process}/fd"))


@contextlib.contextmanager
def sessions(program: Path, count: int, tools: int = 20) -> Iterator[tuple[Gate, list[Host]]]:
    """A gate with this many sessions, each of which has made calls."""
    with running_gate(program) as gate:
        shim = gate.shim("bench", [*SERVER, str(tools)])
        with connected({str(number): shim for number in range(count)}) as named:
            hosts = list(named.values())
            gate.grant_reading(hosts[0])
            for host in hosts:
                median_call(host, calls=20)
            yield gate, hosts


def memory(program: Path, rounds: int) -> Iterator[Row]:
    with sessions(program, 20) as (gate, hosts):
        shim = max(resident(host.process.pid) for host in hosts)
        yield Row("Resident memory of a shim", "MB", {"shim": [shim]}, "shim", None, 5)
        figures = {"20 sessions": [resident(gate.process.pid)]}
        yield Row("Resident memory of serve", "MB", figures, "20 sessions", None, 25)


def large_messages(program: Path, rounds: int) -> Iterator[Row]:
    """A call that fails ends the run."""
    with sessions(program, 8) as (gate, hosts), ThreadPoolExecutor(len(hosts)) as senders:
        list(senders.map(lambda host: host.send_large("read_word", 60_000_000), hosts))
        status = Path(f"/proc/{gate.process.pid}/status").read_text()
        peak = int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6
        title = "Peak memory of serve, with eight sessions each sending 60 MB"
        yield Row(title, "MB", {"serve": [peak]}, "serve", None, 512)


def growth(title: str, unit: str, figures: dict[str, list[float]], target: float | None) -> Row:
    usual, tenfold = figures
    return Row(title, unit, figures, tenfold, usual, target)


def compare(gates: dict[str, tuple[Gate, list[Host]]], rounds: int) -> Iterator[Row]:
    figures = {case: [resident(gate.process.pid)] for case, (gate, _) in gates.items()}
    yield growth("Resident memory of serve", "MB", figures, 10)
    figures = interleave(gates, rounds, lambda case: median_call(gates[case][1][0]))
    yield growth("Small granted call, median", "µs", figures, None)
    figures = interleave(gates, rounds, lambda case: time_to_first_list(gates[case][1][0].command))
    yield growth("Launch to first tool list", "ms", figures, 10)


def many_sessions(program: Path, rounds: int) -> Iterator[Row]:
    with sessions(program, 20) as usual, sessions(program, 200) as tenfold:
        yield from compare({"20 sessions": usual, "200 sessions": tenfold}, rounds)


def many_tools(program: Path, rounds: int) -> Iterator[Row]:
    with sessions(program, 1, 500) as usual, sessions(program, 1, 5000) as tenfold:
        yield from compare({"500 tools": usual, "5,000 tools": tenfold}, rounds)


def many_calls(program: Path, rounds: int) -> Iterator[Row]:
    with sessions(program, 1) as usual, sessions(program, 1) as tenfold:
        gates = {"100,000 calls": usual, "1,000,000 calls": tenfold}
        usual[1][0].flood("read_word", 100_000)
        tenfold[1][0].flood("read_word", 1_000_000)

        processes = {case: gate.process.pid for case, (gate, _) in gates.items()}
        figures = {case: [resident(process)] for case, process in processes.items()}
        yield growth("Resident memory of serve", "MB", figures, None)
        figures = {case: [resident(hosts[0].process.pid)] for case, (_, hosts) in gates.items()}
        yield growth("Resident memory of the shim", "MB", figures, None)
        figures = {case: [open_files(process)] for case, process in processes.items()}
        yield growth("Open files of serve", "files", figures, 1)
        figures = interleave(gates, rounds, lambda case: median_call(gates[case][1][0]))
        yield growth("Small granted call, median", "µs", figures, None)

        def verify(case: str) -> float:
            started = time.perf_counter()
            gates[case][0].run("audit", "verify").check_returncode()
            return (time.perf_counter() - started) * 1000

        yield growth("audit verify", "ms", interleave(gates, 1, verify), 10)
