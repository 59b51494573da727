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
PACKAGES = HERE.parent / "tests/node/node_modules/@modelcontextprotocol"
FILESYSTEM = ["node", str(PACKAGES / "server-filesystem/dist/index.js"), str(HERE)]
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
    """`serve` or the tray app with its default settings, in a home that is thrown away."""

    def __init__(self, program: Path, home: str, tray: bool) -> None:
        self.command = [str(program), "--home", home]
        app = [f"HOME={home}", f"{program}-tray", "--home", home, "--by-shim"]
        self.process = subprocess.Popen(
            ["env", *(app if tray else ["ASKFIRST_STORE=file", *self.command, "serve"])],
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
def running_gate(program: Path, tray: bool = False) -> Iterator[Gate]:
    with tempfile.TemporaryDirectory(prefix="askfirst-") as home:
        gate = Gate(program, home, tray)
        try:
            until(lambda: gate.run("status").returncode == 0, "the gate to start")
            yield gate
        finally:
            gate.process.terminate()
            gate.process.wait()


def routes(gate: Gate, server: list[str] = SERVER) -> dict[str, list[str]]:
    return {
        DIRECT: server,
        COPY: ["sh", "-c", 'cat | "$@" | cat', "sh", *server],
        FASTMCP: [sys.executable, str(HERE / "fastmcp_proxy.py"), *server],
        ASKFIRST: gate.shim("bench", server),
    }


@contextlib.contextmanager
def connected(commands: dict[str, list[str]]) -> Iterator[dict[str, Host]]:
    """One host for each command, after its handshake."""
    hosts: dict[str, Host] = {}
    try:
        for name, command in commands.items():
            hosts[name] = Host(command)
            hosts[name].greet()
        yield hosts
    finally:
        for host in hosts.values():
            host.close()
