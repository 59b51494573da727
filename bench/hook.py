"""What a granted call costs through the hook, from the program's start to its exit."""

import json
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from routes import running_gate, until
from table import Row, interleave

CALL = {"tool_name": "mcp__mail__search_threads", "tool_input": {"query": "invoice"}}
EVENT = json.dumps({"hook_event_name": "PreToolUse", "session_id": "bench", **CALL}).encode()


def time_run(command: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, input=EVENT, stdout=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - started) * 1000


def granted_call(program: Path, rounds: int) -> Iterator[Row]:
    with running_gate(program) as gate:
        commands = {"--version": [str(program), "--version"]}
        commands["hook"] = [*gate.command, "hook", "claude-code"]
        with subprocess.Popen(commands["hook"], stdin=subprocess.PIPE) as first:
            assert first.stdin
            first.stdin.write(EVENT)
            first.stdin.flush()
            [asked] = until(lambda: json.loads(gate.run("pending", "--json").stdout), "a question")
            gate.run("answer", asked["id"], "tool", "--always").check_returncode()

        def median(case: str) -> float:
            return statistics.median(time_run(commands[case]) for _ in range(20))

        figures = interleave(commands, rounds, median)
        yield Row("Granted call through the hook", "ms", figures, "hook", "--version", 3.0)
