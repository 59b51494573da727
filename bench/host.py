"""A host that times one request at a time, from its write to the end of the reply's line."""

import json
import subprocess
import time
from typing import Any

Json = dict[str, Any]


class Host:
    def __init__(self, command: list[str]) -> None:
        self.command = command
        self.process = subprocess.Popen(
            command,
            bufsize=1 << 20,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert self.process.stdin and self.process.stdout
        self._input, self._output = self.process.stdin, self.process.stdout
        self._id = 0

    def greet(self) -> None:
        info = {"name": "bench", "version": "1"}
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": info}
        self.read(self.start("initialize", hello))
        self._input.write(b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n')
        self.read(self.start("tools/list", {}))

    def start(self, method: str, params: Json) -> int:
        """Sends a request, and returns the time in nanoseconds just before."""
        self._id += 1
        request = {"jsonrpc": "2.0", "id": self._id, "method": method, "params": params}
        self._input.write(json.dumps(request).encode() + b"\n")
        started = time.perf_counter_ns()
        self._input.flush()
        return started

    def read(self, started: int) -> tuple[float, Json]:
        """The microseconds until the reply had arrived, and its result. Parsing is not timed."""
        while line := self._output.readline():
            elapsed = (time.perf_counter_ns() - started) / 1000
            reply = json.loads(line)
            if "method" in reply:
                continue
            if reply["id"] != self._id or "error" in reply or reply["result"].get("isError"):
                raise RuntimeError(f"{self.process.args!r} answered {line[:300]!r}")
            return elapsed, reply["result"]
        raise RuntimeError(f"{self.process.args!r} ended before it answered")

    def reply(self) -> Json:
        """The next reply, whether or not its request succeeded."""
        while "method" in (message := json.loads(self._output.readline())):
            pass
        return dict(message)

    def start_call(self, tool: str) -> int:
        return self.start("tools/call", {"name": tool, "arguments": {"path": "notes/today.txt"}})

    def time_call(self, tool: str, characters: int) -> float:
        elapsed, result = self.read(self.start_call(tool))
        if len(result["content"][0]["text"]) != characters:
            raise RuntimeError(f"{self.process.args!r} did not deliver {tool}'s result whole")
        return elapsed

    def send_large(self, tool: str, characters: int) -> None:
        arguments = {"text": "A line that is sent.\n" * (characters // 22)}
        self.read(self.start("tools/call", {"name": tool, "arguments": arguments}))

    def skip_line(self) -> int:
        """Reads a reply without parsing it, and returns its length."""
        return len(self._output.readline())

    def flood(self, tool: str, calls: int) -> None:
        """Makes this many calls, a hundred at a time."""
        for _ in range(calls // 100):
            for _ in range(100):
                self.start_call(tool)
            for _ in range(100):
                if (
                    b'"result":{"content"' not in (line := self._output.readline())
                    or b"isError" in line
                ):
                    raise RuntimeError(f"{self.command!r} answered {line[:300]!r}")

    def close(self) -> None:
        self._input.close()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()
