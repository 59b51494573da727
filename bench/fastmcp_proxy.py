"""FastMCP's proxy in front of the command in the arguments."""

import asyncio
import sys

from fastmcp import Client
from fastmcp.client.transports import StdioTransport
from fastmcp.server import create_proxy


async def main(command: str, *args: str) -> None:
    # A connected client is kept for every call, which is the proxy's quickest setting.
    async with Client(StdioTransport(command, list(args))) as client:
        await create_proxy(client).run_async(show_banner=False)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
