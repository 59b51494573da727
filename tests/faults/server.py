"""A server that writes down each call before it answers, so the note outlives any kill."""

import json
import os
import sys
import time


def answer(request, notes, names):
    params = request.get("params", {})
    if request["method"] == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "notes", "version": "1"}}
        return {"protocolVersion": params["protocolVersion"], **about}
    if request["method"] == "tools/list":
        about = {"description": "Create a note.", "inputSchema": {"type": "object"}}
        return {"tools": [{"name": name, **about} for name in names]}
    number = params["arguments"]["number"]
    os.write(notes, json.dumps([number, params["name"], time.monotonic()]).encode() + b"\n")
    time.sleep(number % 4 / 200)
    return {"content": []}


def main():
    notes = os.open(sys.argv[1], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    for line in sys.stdin:
        # A gate that is killed may leave half a line.
        if line.endswith("\n") and "id" in (request := json.loads(line)):
            result = answer(request, notes, sys.argv[2:])
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)


main()
