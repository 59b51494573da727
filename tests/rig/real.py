"""The commands of the real servers and clients that scripts/setup installs."""

import json
import subprocess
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
GEMINI_OFFLINE = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "security": {"folderTrust": {"enabled": False}, "auth": {"selectedType": "gemini-api-key"}},
    "tools": {"useRipgrep": False},
}
AGENTS = NODE / "agents/node_modules"
CLAUDE_CODE = ["node", str(AGENTS / "@anthropic-ai/claude-code/cli-wrapper.cjs")]
CODEX = ["node", str(AGENTS / "@openai/codex/bin/codex.js")]
CLIENTS = {
    "typescript": ["node", str(NODE / "client.js")],
    "python": [sys.executable, "-P", str(Path(__file__).with_name("client.py"))],
}


def filesystem(folder, release="2026.8.31"):
    return ["node", str(FILESYSTEM_RELEASES[release] / "dist/index.js"), str(folder)]


def gemini_script(file, *parts):
    """The flags that have Gemini CLI take these parts for its model's turns."""

    def turn(part):
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        return {"method": "generateContentStream", "response": [{"candidates": [candidate]}]}

    file.write_text("\n".join(json.dumps(turn(part)) for part in parts))
    return ["--model", "gemini-2.5-flash", "--fake-responses", file, "-o", "stream-json"]


def memory(file):
    script = MODULES / "@modelcontextprotocol/server-memory/dist/index.js"
    return ["env", f"MEMORY_FILE_PATH={file}", "node", str(script)]


def repository(folder):
    """Makes one with a file that is not added yet, and returns the arguments that name it."""
    subprocess.run(["git", "init", "-q", folder], check=True)
    for key, value in {"user.name": "Test", "user.email": "test@example.org"}.items():
        subprocess.run(["git", "-C", folder, "config", key, value], check=True)
    (folder / "a.txt").write_text("one")
    return {"repo_path": str(folder)}


def git():
    return [sys.executable, "-m", "mcp_server_git"]


def sqlite(file):
    """It needs the first major release of the SDK, so it has an environment of its own."""
    return [str(NODE.parents[1] / ".tools/servers/bin/mcp-server-sqlite"), "--db-path", str(file)]


def everything():
    return ["node", str(MODULES / "@modelcontextprotocol/server-everything/dist/index.js"), "stdio"]
