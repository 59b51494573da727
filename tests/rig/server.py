"""A mock MCP server that a test scripts from its own process.

Every launch of `Server.command` becomes a `Run`. To change how a method is answered, put a
function of (run, message) in `server.on[method]`, or in `server.on_call[tool]`. It returns a
result, a whole line as bytes, or None to leave the request open.
"""

import contextlib
import json
import os
import signal
import socket
import sys
import threading
from pathlib import Path

from rig.messages import META, STATELESS, decode, encode
from rig.waiting import Inbox

BRIDGE = Path(__file__).with_name("bridge.py")
CACHE = {"ttlMs": 0, "cacheScope": "private"}
INFO = {"name": "mock", "version": "1"}


def text_result(text):
    return {"content": [{"type": "text", "text": text}]}


def leave_open(run, message):
    return None


class Server:
    def __init__(self, address, tools, page_size=None, instructions=None, stateless=False):
        self.tools = list(tools)
        self.page_size = page_size
        self.instructions = instructions
        self.stateless = stateless
        self.capabilities = {"tools": {"listChanged": True}}
        self.on = {}
        self.on_call = {}
        self.command = [sys.executable, "-I", "-S", str(BRIDGE), str(address)]
        # Noted before they are answered. `expect` gives one only after that.
        self.messages = []
        self.calls = []
        self._runs = Inbox()
        self._inbox = Inbox()
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(str(address))
        self._listener.listen(64)
        threading.Thread(target=self._accept, daemon=True).start()

    @property
    def runs(self):
        return self._runs.items

    @property
    def run(self):
        """The latest launch."""
        return self.runs[-1]

    @property
    def received(self):
        """Every byte that any launch has been sent."""
        return b"".join(line for run in self.runs for line in run.lines)

    @property
    def ran(self):
        """The name of each tool that was called, in order."""
        return [call.params.get("name") for call in self.calls]

    def next_run(self):
        return self._runs.take(lambda run: True, "the server was started")

    def expect(self, method):
        """The next message of this method; its `run` is the launch that got it."""
        return self._inbox.take(lambda m: m.method == method, f"the server got {method}")

    def expect_reply(self, id):
        return self._inbox.take(lambda m: not m.method and m.get("id") == id, f"the reply {id}")

    def change(self, tools, announce=True):
        self.tools = list(tools)
        if announce:
            for run in self.runs:
                run.announce()

    def close(self):
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                connection, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=[connection], daemon=True).start()

    def _serve(self, connection):
        with connection, connection.makefile("rb") as lines, contextlib.suppress(OSError):
            if not (start := lines.readline()):
                return
            run = Run(self, connection, json.loads(start))
            self._runs.put(run)
            for line in lines:
                run.lines.append(line)
                with contextlib.suppress(ValueError, RecursionError):
                    for message in decode(line):
                        self._handle(run, message)

    def _handle(self, run, message):
        message.run = run
        run.messages.append(message)
        self.messages.append(message)
        handler = self.on.get(message.method, self.answer)
        if message.method == "tools/call":
            self.calls.append(message)
            handler = self.on_call.get(message.params.get("name"), handler)
        if message.method and (result := handler(run, message)) is not None:
            run.reply(message, result)
        self._inbox.put(message)

    def answer(self, run, message):
        """What an ordinary server would say."""
        if "id" not in message:
            return None
        about = {"capabilities": self.capabilities}
        if self.instructions is not None:
            about["instructions"] = self.instructions
        match message.method, self.stateless:
            case "initialize", False:
                revision = message.params["protocolVersion"]
                return {"protocolVersion": revision, "serverInfo": INFO, **about}
            case "server/discover", True:
                meta = {META + "serverInfo": INFO}
                return {"supportedVersions": [STATELESS], "_meta": meta, **about, **CACHE}
            case "subscriptions/listen", True:
                return run.listen(message)
            case "ping", False:
                return {}
            case "tools/list", _:
                return self._page(int(message.params.get("cursor", 0)))
            case "tools/call", _:
                return text_result(f"ran {message.params.get('name')}")
        return run.fail(message, -32601, "Method not found")

    def _page(self, start):
        end = start + (self.page_size or len(self.tools))
        more = {"nextCursor": str(end)} if end < len(self.tools) else {}
        return {"tools": self.tools[start:end], **more, **(CACHE if self.stateless else {})}


class Run:
    """One launch: how it was started (`pid`, `args`, `env`, `cwd`) and what it was sent."""

    def __init__(self, server, connection, start):
        self.pid, self.args, self.env, self.cwd = (start[k] for k in ("pid", "args", "env", "cwd"))
        self.lines = []
        self.messages = []
        self._server = server
        self._connection = connection
        self._writing = threading.Lock()
        self._subscriptions = []

    def send(self, message):
        with self._writing, contextlib.suppress(OSError):
            self._connection.sendall(encode(message))

    def notify(self, method, params=None):
        self.send({"jsonrpc": "2.0", "method": method, **({"params": params} if params else {})})

    def reply(self, request, result):
        if isinstance(result, bytes):
            return self.send(result)
        if self._server.stateless:
            result = {"resultType": "complete", **result}
        self.send({"jsonrpc": "2.0", "id": request["id"], "result": result})

    def fail(self, request, code, text):
        self.send({"jsonrpc": "2.0", "id": request["id"], "error": {"code": code, "message": text}})

    def listen(self, request):
        wanted = request.params["notifications"]
        meta = {META + "subscriptionId": request["id"]}
        if wanted.get("toolsListChanged"):
            self._subscriptions.append(meta)
        acknowledged = {"_meta": meta, "notifications": wanted}
        self.notify("notifications/subscriptions/acknowledged", acknowledged)

    def announce(self):
        if not self._server.stateless:
            self.notify("notifications/tools/list_changed")
        for meta in self._subscriptions:
            self.notify("notifications/tools/list_changed", {"_meta": meta})

    def crash(self):
        os.kill(self.pid, signal.SIGKILL)

    def hang_up(self):
        """Exits in good order, after what has been sent."""
        self._connection.shutdown(socket.SHUT_WR)
