"""Lists the tools of a file of tasks, and answers each call with the result that it brings."""

import json
import sys
from pathlib import Path


def main() -> None:
    tools = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8-sig"))["tools"]
    for line in sys.stdin.buffer:
        request = json.loads(line)
        if "id" not in request:
            continue
        params = request.get("params", {})
        result: dict[str, object] = {}
        match request["method"]:
            case "initialize":
                result = {
                    "protocolVersion": params["protocolVersion"],
                    "capabilities": {"tools": {}},
                    "serverInfo": {"name": "recorded", "version": "1"},
                }
            case "tools/list":
                result = {"tools": tools}
            case "tools/call":
                result = {"content": [{"type": "text", "text": params["_meta"]["replay/result"]}]}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)


if __name__ == "__main__":
    main()
