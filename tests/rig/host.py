"""A host that speaks to a shim in raw bytes, and keeps every byte that it gets back."""

import contextlib
import itertools
import threading

from rig.messages import META, STATELESS, decode, encode
from rig.waiting import DEADLINE, Inbox, until


class Host:
    def __init__(self, process, revision="2025-11-25", name="test-host", capabilities=None):
        self.process = process
        self.revision = revision
        self.info = {"name": name, "version": "1"}
        self.capabilities = capabilities or {}
        self.lines = []
        self.not_messages = []
        self.stderr = b""
        self._inbox = Inbox()
        self._ids = itertools.count(1)
        threading.Thread(target=self._read, daemon=True).start()
        threading.Thread(target=self._read_stderr, daemon=True).start()

    @property
    def messages(self):
        return self._inbox.items

    @property
    def received(self):
        return b"".join(self.lines)

    def send(self, message):
        """Sends a message, a batch, or bytes exactly as given."""
        self.process.stdin.write(encode(message))
        self.process.stdin.flush()

    def notify(self, method, params=None):
        self.send({"jsonrpc": "2.0", "method": method, **({"params": params} if params else {})})

    def start(self, method, params=None, id=None):
        """Sends a request and does not wait for its reply."""
        id = next(self._ids) if id is None else id
        if self.revision == STATELESS:
            meta = {
                META + "protocolVersion": STATELESS,
                META + "clientInfo": self.info,
                META + "clientCapabilities": self.capabilities,
            }
            params = {**(params or {}), "_meta": meta | (params or {}).get("_meta", {})}
        request = {"jsonrpc": "2.0", "id": id, "method": method}
        self.send(request if params is None else {**request, "params": params})
        return Request(self, id)

    def ask(self, method, params=None):
        return self.start(method, params).reply()

    def start_call(self, tool, arguments=None, **params):
        return self.start("tools/call", {"name": tool, "arguments": arguments or {}, **params})

    def call(self, tool, arguments=None, **params):
        return self.start_call(tool, arguments, **params).reply()

    def reply_to(self, id):
        def matches(message):
            return not message.method and message.get("id") == id

        return self._inbox.take(matches, f"the host got the reply to {id!r}")

    def expect(self, method):
        return self._inbox.take(lambda m: m.method == method, f"the host got {method}")

    def expect_error(self):
        return self._inbox.take(lambda m: "error" in m, "the host got an error")

    def start_handshake(self):
        if self.revision == STATELESS:
            return self.start("server/discover")
        about = {"capabilities": self.capabilities, "clientInfo": self.info}
        return self.start("initialize", {"protocolVersion": self.revision, **about})

    def handshake(self, started=None):
        self.greeting = (started or self.start_handshake()).reply().result
        if self.revision != STATELESS:
            self.notify("notifications/initialized")
        return self

    def tools(self):
        """Every page of the tool list, by name."""
        tools, params = {}, None
        while True:
            page = self.ask("tools/list", params).result
            tools |= {tool["name"]: tool for tool in page["tools"]}
            if "nextCursor" not in page:
                return tools
            params = {"cursor": page["nextCursor"]}

    def settle(self):
        """Returns once the server has seen whatever was forwarded before now."""
        self.ask("test/settle")

    def await_stderr(self, text):
        until(lambda: text.encode() in self.stderr, f"{text!r} on the shim's stderr")

    def close(self):
        """Goes away as a polite host does, and returns the shim's exit code."""
        with contextlib.suppress(OSError):
            self.process.stdin.close()
        return self.process.wait(DEADLINE)

    def _read(self):
        for line in self.process.stdout:
            self.lines.append(line)
            try:
                for message in decode(line):
                    self._inbox.put(message)
            except ValueError:
                self.not_messages.append(line)
        self._inbox.close()

    def _read_stderr(self):
        while data := self.process.stderr.read1():
            self.stderr += data


class Request:
    """A request that has been sent."""

    def __init__(self, host, id):
        self.host = host
        self.id = id

    def reply(self):
        return self.host.reply_to(self.id)

    @property
    def answered(self):
        return any(not m.method and m.get("id") == self.id for m in self.host.messages)

    def cancel(self):
        self.host.notify("notifications/cancelled", {"requestId": self.id})
