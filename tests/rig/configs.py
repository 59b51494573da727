"""Hosts' config files in the test's own user folder, and launching an entry as a host would."""

import json
import sys
import tomllib
from pathlib import Path

SETTINGS = "Library/Application Support" if sys.platform == "darwin" else ".config"
FILES = {
    "claude-desktop": (f"{SETTINGS}/Claude/claude_desktop_config.json", "mcpServers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "claude-code": (".claude.json", "mcpServers"),
    "vscode": (f"{SETTINGS}/Code/User/mcp.json", "servers"),
    "windsurf": (".codeium/windsurf/mcp_config.json", "mcpServers"),
    "codex": (".codex/config.toml", "mcp_servers"),
    "gemini": (".gemini/settings.json", "mcpServers"),
    "hermes": (".hermes/config.yaml", "mcp_servers"),
    "zed": (".config/zed/settings.json", "context_servers"),
}


def stdio(server, **keys):
    command, *args = getattr(server, "command", server)
    return {"command": command, "args": args, **keys}


def inline_toml(value):
    if not isinstance(value, dict):
        return json.dumps(value)
    return "{ " + ", ".join(f"{key} = {inline_toml(item)}" for key, item in value.items()) + " }"


class Config:
    """One host's file. Hermes gets YAML in which each value is also JSON."""

    def __init__(self, home, host="cursor", path=None, **servers):
        self._home = home
        file, self._section = FILES[host]
        self.path = path or Path(home.env["HOME"]) / file
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.write(servers)

    def write(self, servers):
        text = json.dumps({self._section: servers}, indent=2) + "\n"
        if self.path.suffix != ".json":
            is_toml = self.path.suffix == ".toml"
            text = "" if is_toml else f"{self._section}:\n"
            for name, entry in servers.items():
                text += f"[{self._section}.{name}]\n" if is_toml else f"  {name}:\n"
                for key, value in entry.items():
                    toml, yaml = f"{key} = {inline_toml(value)}", f"    {key}: {json.dumps(value)}"
                    text += (toml if is_toml else yaml) + "\n"
        self.path.write_text(text)
        self.original = text

    @property
    def text(self):
        return self.path.read_text()

    def entry(self, name="mail"):
        if self.path.suffix == ".yaml":
            lines = self.text.split(f"  {name}:\n")[1].split("\nhooks:")[0].splitlines()
            return {k.strip(): json.loads(v) for k, v in (line.split(": ", 1) for line in lines)}
        load = tomllib.loads if self.path.suffix == ".toml" else json.loads
        return load(self.text)[self._section][name]

    def launch(self, name="mail", env=None):
        """A host that gives the entry no variable of Askfirst's."""
        entry = self.entry(name)
        bare = {"ASKFIRST_HOME": "", "ASKFIRST_STORE": "", "PATH": "/usr/bin:/bin"}
        variables = bare | entry.get("env", {}) | (env or {})
        return self._home.host([entry["command"], *entry["args"]], variables, cwd="/")

    def connect(self, name="mail", env=None):
        host = self.launch(name, env).handshake()
        host.listed = host.tools()
        return host
