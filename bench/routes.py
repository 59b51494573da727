"""The ways from a host to the same server that are compared."""

import contextlib
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from host import Host

HERE = Path(__file__).resolve().parent
SERVER = [sys.executable, str(HERE / "server.py")]
DIRECT, COPY, FASTMCP, ASKFIRST = "direct", "byte copy", "FastMCP", "Askfirst"

T = TypeVar("T")


def until(check: Callable[[], T], what: str) -> T:
    deadline = time.monotonic() + 30
    while not (value := check()):
        if time.monotonic() > deadline:
            raise RuntimeError(f"waited 30 s for {what}")
        time.sleep(0.02)
    return value


class Gate:
    """`askfirst serve` with its default settings, in a home that is thrown away."""

    def __init__(self, program: Path, home: str) -> None:
        self.command = [str(program), "--home", home]
        self.process = subprocess.Popen(
            ["env", "ASKFIRST_STORE=file", *self.command, "serve"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def run(self, *words: str) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run([*self.command, *words], capture_output=True)

    def shim(self, name: str, server: list[str]) -> list[str]:
        return [*self.command, "connect", name, "--", *server]

    def grant_reading(self, host: Host) -> None:
        started = host.start_call("read_word")
        [question] = until(lambda: json.loads(self.run("pending", "--json").stdout), "a question")
        self.run("answer", question["id"], "reading", "--always").check_returncode()
        host.read(started)


@contextlib.contextmanager
def running_gate(program: Path) -> Iterator[Gate]:
    with tempfile.TemporaryDirectory(prefix="askfirst-") as home:
        gate = Gate(program, home)
        try:
            until(lambda: gate.run("status").returncode == 0, "the gate to start")
            yield gate
        finally:
            gate.process.terminate()
            gate.process.wait()


@contextlib.contextmanager
def connected_hosts(gate: Gate) -> Iterator[dict[str, Host]]:
    """One host on each route, ready to call."""
    commands = {
        DIRECT: SERVER,
        COPY: ["sh", "-c", 'cat | "$@" | cat', "sh", *SERVER],
        FASTMCP: [sys.executable, str(HERE / "fastmcp_proxy.py"), *SERVER],
        ASKFIRST: gate.shim("bench", SERVER),
    }
    with contextlib.ExitStack() as stack:
        hosts = {
            route: stack.enter_context(contextlib.closing(Host(command)))
            for route, command in commands.items()
        }
        for host in hosts.values():
            host.greet()
        gate.grant_reading(hosts[ASKFIRST])
        yield hosts
