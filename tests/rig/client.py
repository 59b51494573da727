"""The official Python client as a host. It is driven like node/client.js."""

import asyncio
import json
import os
import sys

from mcp import Client, MCPError, StdioServerParameters, types


async def sample(context, params):
    content = types.TextContent(type="text", text="sampled by the host")
    return types.CreateMessageResult(model="none", role="assistant", content=content)


async def elicit(context, params):
    return types.ElicitResult(action="decline")


async def roots(context):
    return types.ListRootsResult(roots=[types.Root(uri=f"file://{os.getcwd()}")])


async def main(mode, command, *args):
    shim = StdioServerParameters(command=command, args=list(args), env=dict(os.environ))
    callbacks = {
        "sampling_callback": sample,
        "elicitation_callback": elicit,
        "list_roots_callback": roots,
    }
    async with Client(shim, mode=mode, **callbacks) as client:
        methods = {
            "tools/list": client.list_tools,
            "tools/call": client.call_tool,
            "resources/list": client.list_resources,
            "resources/read": client.read_resource,
            "prompts/get": client.get_prompt,
        }
        while line := await asyncio.to_thread(sys.stdin.readline):
            request = json.loads(line)
            try:
                result = await methods[request["method"]](**request.get("params", {}))
                reply = {"result": result.model_dump(mode="json", by_alias=True, exclude_none=True)}
            except MCPError as error:
                reply = {"error": {"code": error.code, "message": str(error)}}
            print(json.dumps({"id": request["id"], **reply}), flush=True)


asyncio.run(main(*sys.argv[1:]))
