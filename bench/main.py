"""Runs the measures and prints their table. scripts/bench starts it."""

import argparse
import os
import platform
import statistics
from pathlib import Path

from measures import MEASURES, Bench, Row
from routes import ASKFIRST, connected_hosts, running_gate


def show(row: Row) -> None:
    print(f"\n{row.title}\n  {'':10}{row.unit:>10}  × {row.reference} (lowest to highest round)")
    for route, figures in row.figures.items():
        ratios = row.ratios(route)
        ratio = statistics.median(ratios)
        line = f"  {route:10}{statistics.median(figures):10.0f}  {ratio:6.2f}"
        if route != row.reference:
            line += f" ({min(ratios):.2f} to {max(ratios):.2f})"
        if route == ASKFIRST:
            line += f"  target {row.target}: {'met' if ratio <= row.target else 'MISSED'}"
        print(line, flush=True)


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
    with running_gate(options.program) as gate, connected_hosts(gate) as hosts:
        for name in options.only or MEASURES:
            show(MEASURES[name](Bench(gate, hosts, options.rounds)))


if __name__ == "__main__":
    main()
