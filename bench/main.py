"""Runs the measures and prints their table. scripts/bench starts it."""

import argparse
import os
import platform
from collections.abc import Callable, Iterator
from pathlib import Path

import bounds
import day
import desktop
import hook
import size
import speed
from table import Row

MEASURES: dict[str, Callable[[Path, int], Iterator[Row]]] = {
    "calls": speed.calls,
    "tail": speed.beside_a_huge_result,
    "launch": speed.launch,
    "hook": hook.granted_call,
}
if platform.system() == "Linux":
    MEASURES |= {
        "bounds": bounds.calls,
        "memory": size.memory,
        "peak": size.large_messages,
        "sessions": size.many_sessions,
        "tools": size.many_tools,
        "million": size.many_calls,
        "today": day.today,
        "notification": desktop.notification,
        "idle": desktop.idle,
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("--program", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--rounds", type=int, default=12, help="how many rounds (12)")
    parser.add_argument("--only", choices=MEASURES, action="append", help="just this measure")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be 1 or more")

    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{options.program}\n{machine}, load {os.getloadavg()[0]:.1f}, {options.rounds} rounds")
    for name in options.only or MEASURES:
        for row in MEASURES[name](options.program, options.rounds):
            row.show()


if __name__ == "__main__":
    main()
