"""Copies a home into the repository and out again.

A home holds paths and addresses, and names some things by their digests. A stored one has neutral
ones, which give way to a test's own.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from rig.home import ASKFIRST, Home
from rig.keyring import Keyring
from rig.server import Server
from rig.waiting import DEADLINE, until

HOMES = Path(__file__).parent
HOST_FILE = "user/.cursor/mcp.json"
KEYRING = "keyring.json"
# Digests cover the database, and the other is what was printed from it.
VERBATIM = ("askfirst.db", "audit.json")
MAIL_TOKEN = "made-up-mail-token"
NOTES_KEY = "made-up-notes-key"
# Too long for one keyring entry.
LONG_TOKEN = "made-up-long-token-" * 150
# Not fit for a keyring as it stands. In homes from version 2 on.
LINES = "made-up\\first line\nmade-up-second-line"


@dataclass(frozen=True)
class Place:
    """Where a home is, and where the server that it is signed in to and its issuer are."""

    root: str = "/stored-home"
    url: str = "https://server.invalid/mcp"
    issuer: str = "https://issuer.invalid"

    def spellings(self) -> list[str]:
        named = [f"{self.root}/home", f"{self.root}/{HOST_FILE}"]
        digests = [digest(self.url), *(digest(path)[:16] for path in named)]
        return [self.root, self.url, self.issuer, *digests]

    def moved(self, text: str, to: "Place") -> str:
        for old, new in zip(self.spellings(), to.spellings(), strict=True):
            text = text.replace(old, new)
        return text


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def copy(files: list[Path], source: Path, target: Path, old: Place, new: Place) -> None:
    for file in files:
        content = file.read_bytes()
        if file.name not in VERBATIM:
            content = old.moved(content.decode(), new).encode()
        copied = target / old.moved(str(file.relative_to(source)), new)
        copied.parent.mkdir(parents=True, exist_ok=True)
        copied.write_bytes(content)


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def restore(stored: Path, home: Home, place: Place, keyring: Keyring | None = None) -> None:
    copy(files_in(stored), stored, home.root, Place(), place)
    if keyring:
        entries = json.loads((home.root / KEYRING).read_text())
        store_whole(keyring, [(entry["attributes"], entry["value"]) for entry in entries])


def store_whole(keyring: Keyring, entries: list[tuple[list[str], str]]) -> None:
    """A keyring with no password reads its file again whenever a write falls in a new second, which
    spoils a value with line breaks. Such a value is stored until it has been seen to hold."""
    pending = entries

    def all_hold() -> bool:
        nonlocal pending
        for attributes, value in pending:
            secret_tool(keyring, "store", "--label=stored", *attributes, input=value)
        frail = [entry for entry in entries if "\n" in entry[1]]
        pending = [it for it in frail if secret_tool(keyring, "lookup", *it[0]).stdout != it[1]]
        return not pending

    until(all_hold, "the keyring to hold its entries whole")


def entries_of(keyring: Keyring, place: Place) -> list[dict[str, object]]:
    """A home's entries, each with the attributes by which the Secret Service finds it."""
    service = ["service", f"askfirst-{digest(f'{place.root}/home')[:16]}"]
    found = secret_tool(keyring, "search", "--all", *service).stderr
    names = sorted(re.findall(r"^attribute\.username = (.*)$", found, re.M))
    return [
        {"attributes": words, "value": secret_tool(keyring, "lookup", *words).stdout}
        for words in ([*service, "username", name] for name in names)
    ]


def secret_tool(keyring: Keyring, *words: str, input: str = "") -> subprocess.CompletedProcess[str]:
    env = {"PATH": os.environ["PATH"], "DBUS_SESSION_BUS_ADDRESS": keyring.address}
    options = {"capture_output": True, "text": True, "check": True, "timeout": DEADLINE}
    return subprocess.run(["secret-tool", *words], input=input, env=env, **options)


def install(home: Home, **servers: Server) -> None:
    """Puts the shim and `NAME-server` on the PATH, so that no launch line holds a path."""
    folder = home.root / "bin"
    folder.mkdir()
    (folder / "askfirst").symlink_to(ASKFIRST)
    for name, server in servers.items():
        script = folder / f"{name}-server"
        script.write_text(f'#!/bin/sh\nexec {shlex.join(server.command)} "$@"\n')
        script.chmod(0o755)
    home.env["PATH"] = f"{folder}:/usr/bin:/bin"
