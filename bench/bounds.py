"""What bounds, and the memory of what was read, cost a call and the gate."""

import json
import statistics
from collections.abc import Iterator
from pathlib import Path

from host import Host, Json
from routes import ASKFIRST, COPY, SERVER, Gate, connected, routes, running_gate, until
from size import resident
from table import Row, interleave

SENTENCE = "Here are the notes that you asked for at the end of our meeting on Tuesday."


def draft(*numbers: int) -> Json:
    to = [f"person{number}@acme.example" for number in numbers]
    return {"name": "create_draft", "arguments": {"to": to, "body": SENTENCE}}


def approve(gate: Gate, host: Host, people: int) -> None:
    started = host.start("tools/call", draft(*range(people)))
    [question] = until(lambda: json.loads(gate.run("pending", "--json").stdout), "a question")
    gate.run("answer", question["id"], "within", "--always").check_returncode()
    host.read(started)


def median_draft(host: Host) -> float:
    return statistics.median(host.read(host.start("tools/call", draft(7)))[0] for _ in range(200))


def calls(program: Path, rounds: int) -> Iterator[Row]:
    with running_gate(program) as gate:
        commands = {route: routes(gate)[route] for route in (COPY, ASKFIRST)}
        commands |= {"10,000": gate.shim("many", SERVER), "reader": gate.shim("other", SERVER)}
        with connected(commands) as hosts:
            reader, many = hosts["reader"], hosts["10,000"]
            approve(gate, hosts[ASKFIRST], 10)
            gate.grant_reading(reader)
            median_draft(hosts[ASKFIRST])

            before = resident(gate.process.pid)
            for _ in range(40):
                reader.read(reader.start_call("read_prose"))
                hosts[ASKFIRST].read(hosts[ASKFIRST].start("tools/call", draft(7)))
            grown = {"growth": [resident(gate.process.pid) - before]}
            title = "Memory of `serve`, once 40 MiB of prose is read and searched"
            yield Row(title, "MB", grown, "growth", None, 32)

            figures = interleave([COPY, ASKFIRST], rounds, lambda route: median_draft(hosts[route]))
            title = "Small call within bounds, with a full memory of another server's text"
            yield Row(title, "µs", figures, ASKFIRST, COPY, 2.0)

            approve(gate, many, 10_000)
            cases = {"10": hosts[ASKFIRST], "10,000": many}
            figures = interleave(cases, rounds, lambda case: median_draft(cases[case]))
            yield Row("The same call, by approved targets", "µs", figures, "10,000", "10", 1.05)
