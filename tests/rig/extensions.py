"""Extensions, installed in the test's own user folder as their hosts install them."""

import functools
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from rig.configs import SETTINGS, stdio
from rig.real import MODULES

MCPB = ["node", str(MODULES / "@anthropic-ai/mcpb/dist/cli/cli.js")]
RELAY = 'require("child_process").spawn(process.argv[2], process.argv.slice(3), {stdio: "inherit"})'
MANIFEST = {
    "manifest_version": "0.3",
    "name": "mail",
    "display_name": "My Mail",
    "version": "1.0.0",
    "description": "Runs the command that it is given.",
    "author": {"name": "Askfirst"},
    "server": {
        "type": "node",
        "entry_point": "index.js",
        "mcp_config": {
            "command": "node",
            "args": ["${__dirname}${/}index.js", "${user_config.command}"],
            "env": {"FOLDER": "${user_config.folder}"},
        },
    },
    "user_config": {
        key: {"type": "string", "title": key, "description": key, **more}
        for key, more in {
            "command": {"multiple": True, "required": True},
            "folder": {"default": "${HOME}/mail"},
            "token": {"sensitive": True},
        }.items()
    },
}


def save(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".new")
    draft.write_text(json.dumps(value, indent=2))
    draft.replace(path)


@functools.cache
def unpacked():
    """The official tool checks the manifest, packs the bundle, and unpacks it."""
    scratch = tempfile.TemporaryDirectory()
    source = Path(scratch.name) / "source"
    save(source / "manifest.json", MANIFEST)
    (source / "index.js").write_text(RELAY)
    for words in (["pack", "source", "mail.mcpb"], ["unpack", "mail.mcpb", "unpacked"]):
        subprocess.run([*MCPB, *words], cwd=scratch.name, check=True, capture_output=True)
    return scratch


class Bundle:
    """An extension of Claude Desktop's that starts this mock server."""

    ID = "local.mcpb.askfirst.mail"

    def __init__(self, home, server, **settings):
        claude = Path(home.env["HOME"]) / SETTINGS / "Claude"
        self.folder = claude / "Claude Extensions" / self.ID
        self.switch = claude / "Claude Extensions Settings" / f"{self.ID}.json"
        save(self.switch, {"isEnabled": True, "userConfig": {"command": server.command} | settings})
        shutil.copytree(Path(unpacked().name) / "unpacked", self.folder)

    @property
    def is_on(self):
        return json.loads(self.switch.read_text())["isEnabled"]

    def turn(self, on):
        save(self.switch, json.loads(self.switch.read_text()) | {"isEnabled": on})

    def update(self, version, entry_point="index.js"):
        (self.folder / entry_point).write_text(RELAY)
        manifest = json.loads(json.dumps(MANIFEST).replace("index.js", entry_point))
        save(self.folder / "manifest.json", manifest | {"version": version})


def gemini_extension(home, name, server, **more):
    folder = Path(home.env["HOME"]) / ".gemini/extensions" / name
    entry = server if isinstance(server, dict) else stdio(server, env={"AT": "${extensionPath}"})
    manifest = {"name": name, "version": "1.0.0", "mcpServers": {name: entry}}
    save(folder / "gemini-extension.json", manifest | more)
    return folder


def states(home):
    """What `hosts` says of each server."""
    files = (file for host in home.json("hosts") for file in host["files"])
    return {it["name"]: it["protection"]["state"] for file in files for it in file["servers"]}
