"""JSON-RPC messages that remember the bytes they came in."""

import json

HANDSHAKE_REVISIONS = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]
STATELESS = "2026-07-28"
REVISIONS = [*HANDSHAKE_REVISIONS, STATELESS]
META = "io.modelcontextprotocol/"


def encode(message):
    """One line. Bytes are taken to be a line already."""
    if isinstance(message, bytes):
        return message
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


class Message(dict):
    """One message. `raw` is its whole line, and `batched` says whether that was an array."""

    def __init__(self, fields, raw, batched=False):
        super().__init__(fields)
        self.raw = raw
        self.batched = batched

    @property
    def method(self):
        return self.get("method")

    @property
    def params(self):
        return self.get("params") or {}

    @property
    def result(self):
        assert "result" in self, f"not a result: {self}"
        return self["result"]

    @property
    def code(self):
        """The JSON-RPC error code, if it is an error."""
        return self.get("error", {}).get("code")

    @property
    def text(self):
        """What a tool result or an error says."""
        if "error" in self:
            return self["error"]["message"]
        return "\n".join(block.get("text", "") for block in self.result.get("content", []))

    @property
    def ok(self):
        return "result" in self and not self.result.get("isError")

    @property
    def refused(self):
        """Whether it is a tool result with `isError`."""
        return "result" in self and self.result.get("isError") is True

    @property
    def failed(self):
        return "error" in self or self.refused


def decode(line):
    """The messages on a line. Raises ValueError if it holds anything else."""
    value = json.loads(line.decode())
    batched = isinstance(value, list)
    members = value if batched else [value]
    if not all(isinstance(member, dict) for member in members):
        raise ValueError("not a message")
    return [Message(member, line, batched) for member in members]
