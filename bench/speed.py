"""How long a call and a start take."""

import contextlib
import multiprocessing
import statistics
import time
from collections.abc import Iterator
from multiprocessing.synchronize import Event
from pathlib import Path

from host import Host
from routes import ASKFIRST, COPY, DIRECT, FASTMCP, FILESYSTEM, connected, routes, running_gate
from table import Row, interleave

HUGE = 20_000_000


def median_call(host: Host, tool: str = "read_word", size: int = 4, calls: int = 200) -> float:
    return statistics.median(host.time_call(tool, size) for _ in range(calls))


def calls(program: Path, rounds: int) -> Iterator[Row]:
    with running_gate(program) as gate, connected(routes(gate)) as hosts:
        gate.grant_reading(hosts[ASKFIRST])
        small = interleave(hosts, rounds, lambda route: median_call(hosts[route]))
        yield Row("Small granted call, median", "µs", small, ASKFIRST, COPY, 2.0)
        large = interleave(
            hosts, rounds, lambda route: median_call(hosts[route], "read_mebibyte", 1 << 20, 15)
        )
        yield Row("1 MiB result, median", "µs", large, ASKFIRST, COPY, 1.5)


def beside_a_huge_result(program: Path, rounds: int) -> Iterator[Row]:
    """The byte copy shares nothing between sessions, so it shows what sharing the cores costs."""
    with running_gate(program) as gate:
        commands = {route: routes(gate)[route] for route in (COPY, ASKFIRST)}
        with connected(commands) as hosts:
            gate.grant_reading(hosts[ASKFIRST])
            for route, command in commands.items():
                figures = tails(hosts[route], command, rounds)
                title = f"Small call, 99th percentile, by 20 MB results in another session: {route}"
                target = 3 if route == ASKFIRST else None
                yield Row(title, "µs", figures, "beside", "alone", target)


def tails(host: Host, neighbour: list[str], rounds: int) -> dict[str, list[float]]:
    go, idle = multiprocessing.Event(), multiprocessing.Event()
    other = multiprocessing.Process(target=fetch_huge, args=(neighbour, go, idle), daemon=True)
    other.start()

    def tail(case: str) -> float:
        idle.wait()
        if case == "alone":
            times = [host.time_call("read_word", 4) for _ in range(2000)]
        else:
            idle.clear()
            go.set()
            times = [host.time_call("read_word", 4) for _ in range(2)]
            while not idle.is_set():
                times.append(host.time_call("read_word", 4))
        return statistics.quantiles(times, n=100, method="inclusive")[98]

    try:
        return interleave(["alone", "beside"], rounds, tail)
    finally:
        other.kill()


def fetch_huge(command: list[str], go: Event, idle: Event) -> None:
    """Is busy only while results flow, so that every call timed meanwhile is beside one."""
    host = Host(command)
    host.greet()
    while True:
        idle.set()
        go.wait()
        go.clear()
        for _ in range(5):
            host.start_call("read_huge")
            if host.skip_line() < HUGE:
                raise RuntimeError("the huge result did not arrive whole")


def time_to_first_list(command: list[str]) -> float:
    started = time.perf_counter()
    with contextlib.closing(Host(command)) as host:
        host.greet()
        return (time.perf_counter() - started) * 1000


def launch(program: Path, rounds: int) -> Iterator[Row]:
    with running_gate(program) as gate:
        commands = routes(gate, FILESYSTEM)
        del commands[FASTMCP]
        figures = interleave(commands, rounds, lambda route: time_to_first_list(commands[route]))
        title = "Launch to first tool list, on the real filesystem server"
        yield Row(title, "ms", figures, ASKFIRST, DIRECT, 1.15)
