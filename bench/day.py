"""How long the day takes to tell, with a million rows in the audit log."""

import contextlib
import json
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

from routes import SERVER, Gate, connected, running_gate
from table import Row

ROWS, DAY_MS = 1_000_000, 86_400_000
COLUMNS = "kind, profile, host, session, server, tool, arguments, decision, reason, hash, effects"


def fill(gate: Gate, days: int) -> None:
    """Copies one real call, evenly over the last days or all today, for 500 addresses in turn.

    The copies do not verify, which telling the day does not ask.
    """
    with connected({"host": gate.shim("bench", SERVER)}) as hosts:
        gate.grant_reading(hosts["host"])
    gate.run("audit", "-n", "1").check_returncode()
    step = (days - 1) * DAY_MS / ROWS
    copy = f"""
        WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {ROWS})
        INSERT INTO audit (time, targets, {COLUMNS})
        SELECT CAST(time - ({ROWS} - i) * {step} AS INTEGER),
            '[{{"kind":"site","value":"site' || (i % 500) || '.example"}}]', {COLUMNS}
        FROM (SELECT * FROM audit WHERE kind = 'call' LIMIT 1), n"""
    with contextlib.closing(sqlite3.connect(Path(gate.command[-1]) / "askfirst.db")) as log, log:
        log.execute(copy)


def timed(gate: Gate, *flags: str) -> float:
    started = time.perf_counter()
    told = gate.run("today", "--json", *flags)
    elapsed = (time.perf_counter() - started) * 1000
    if not json.loads(told.stdout)["servers"]:
        raise RuntimeError("the day has no calls")
    return elapsed


def today(program: Path, rounds: int) -> Iterator[Row]:
    for days, spread in [(80, "over 80 days"), (1, "all of today")]:
        with running_gate(program) as gate:
            fill(gate, days)
            figures = {
                "first answer": [timed(gate, "--at-once")],
                "the rest": [timed(gate)],
                "again": [timed(gate) for _ in range(rounds)],
            }
            yield Row(
                f"Today, with a million rows {spread}", "ms", figures, "first answer", None, 200
            )
