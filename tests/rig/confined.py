"""A server that says whether it can do things from inside its sandbox."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path


def connect(address):
    family = socket.AF_UNIX if isinstance(address, str) else socket.AF_INET
    with socket.socket(family) as own:
        own.connect(address if isinstance(address, str) else tuple(address))


def linger(_):
    subprocess.Popen(["sh", "-c", "trap '' TERM; sleep 600"], start_new_session=True)


TOOLS = {
    "read": lambda path: Path(path).read_text(),
    "write": lambda path: Path(path).write_text("written"),
    "rename": lambda path: os.rename(path, path + ".moved"),
    "temporary": lambda _: tempfile.mkstemp()[1],
    "connect": connect,
    "linger": linger,
}


def answer(method, params):
    if method == "initialize":
        return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}}
    if method == "tools/list":
        return {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in TOOLS]}
    try:
        text, failed = str(TOOLS[params["name"]](params["arguments"].get("at"))), False
    except OSError as error:
        text, failed = str(error), True
    return {"content": [{"type": "text", "text": text}], "isError": failed}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            result = answer(request["method"], request.get("params"))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
