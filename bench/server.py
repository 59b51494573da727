"""The server that every route leads to. It does as little as it can, so that the route shows."""

import functools
import json
import random
import sys

LINE = 'A line of a file, as a tool might return it, with a "quotation" in it.\n'


def text_result(text: str) -> bytes:
    return json.dumps({"content": [{"type": "text", "text": text}]}).encode()


def text_of(size: int) -> str:
    return (LINE * (size // len(LINE) + 1))[:size]


def prose() -> bytes:
    """A mebibyte of words that differs each time."""
    words = LINE.replace('"', "").split() + [f"word{letter}" for letter in "abcdefghijklmnop"]
    return text_result(" ".join(random.choices(words, k=1 << 18))[: 1 << 20])


@functools.cache
def result(tool: str) -> bytes:
    return text_result(text_of(SIZES[tool]))


SIZES = {"read_word": 4, "read_mebibyte": 1 << 20, "read_huge": 20_000_000}
SIZES |= {"read_prose": 1 << 20, "create_draft": 4}
# An argument gives the number of tools.
MORE = [f"get_item_{number}" for number in range(len(SIZES), int([*sys.argv, "0"][1]))]
SCHEMA = {"type": "object", "properties": {"path": {"type": "string", "description": LINE}}}
TOOLS = [
    {"name": name, "description": "Read a text. " + LINE * 3, "inputSchema": SCHEMA}
    for name in [*SIZES, *MORE]
]


def main() -> None:
    for line in sys.stdin.buffer:
        request = json.loads(line)
        if "id" not in request:
            continue
        key = b"result"
        match request["method"]:
            case "tools/call":
                name = request["params"]["name"]
                value = prose() if name == "read_prose" else result(name)
            case "tools/list":
                value = json.dumps({"tools": TOOLS}).encode()
            case "initialize":
                greeting = {
                    "protocolVersion": request["params"]["protocolVersion"],
                    "capabilities": {"tools": {}},
                    "serverInfo": {"name": "bench", "version": "1"},
                }
                value = json.dumps(greeting).encode()
            case "ping":
                value = b"{}"
            case _:
                key, value = b"error", b'{"code":-32601,"message":"Method not found"}'
        id = json.dumps(request["id"]).encode()
        sys.stdout.buffer.write(b'{"jsonrpc":"2.0","id":%s,"%s":%s}\n' % (id, key, value))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
