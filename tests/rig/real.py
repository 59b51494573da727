"""The commands of the real servers and clients that scripts/setup installs."""

import sys
from pathlib import Path

NODE = Path(__file__).resolve().parents[1] / "node"
MODULES = NODE / "node_modules"
FILESYSTEM_RELEASES = {
    "0.5.1": NODE / "older/node_modules/filesystem-0.5.1",
    "2025.7.1": NODE / "older/node_modules/filesystem-2025.7.1",
    "2025.11.25": MODULES / "filesystem-2025.11.25",
    "2026.8.31": MODULES / "@modelcontextprotocol/server-filesystem",
}
GEMINI = ["node", str(NODE / "host/node_modules/@google/gemini-cli/bundle/gemini.js")]
CLIENTS = {
    "typescript": ["node", str(NODE / "client.js")],
    "python": [sys.executable, "-P", str(Path(__file__).with_name("client.py"))],
}


def filesystem(folder, release="2026.8.31"):
    return ["node", str(FILESYSTEM_RELEASES[release] / "dist/index.js"), str(folder)]


def git():
    return [sys.executable, "-m", "mcp_server_git"]


def sqlite(file):
    """It needs the first major release of the SDK, so it has an environment of its own."""
    return [str(NODE.parents[1] / ".tools/servers/bin/mcp-server-sqlite"), "--db-path", str(file)]


def everything():
    return ["node", str(MODULES / "@modelcontextprotocol/server-everything/dist/index.js"), "stdio"]
