"""Writes the text of a profile file."""

import json

PROFILE_KEYS = {"mode", "strict", "ask_timeout", "forbidden", "mask_key_formats"}
SERVER_KEYS = {"command", "args", "env", "timeout", "connect_timeout", "enabled"}
SERVER_KEYS |= {"sandbox", "within"}


def toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(k)} = {toml(v)}" for k, v in value.items()) + " }"
    return json.dumps(value)


def profile(defined=None, name="mail", **keys):
    """A profile with one server, each key in its own table. `defined` is a mock or a command."""
    if defined:
        command, *args = getattr(defined, "command", defined)
        keys = {"command": command, **keys, "args": args + keys.get("args", [])}
    tables = {
        "": PROFILE_KEYS,
        f"[mcp_servers.{name}]\n": SERVER_KEYS,
        f"[mcp_servers.{name}.tools]\n": keys.keys() - PROFILE_KEYS - SERVER_KEYS,
    }
    text = ""
    for heading, names in tables.items():
        lines = "".join(f"{key} = {toml(value)}\n" for key, value in keys.items() if key in names)
        text += heading + lines if lines else ""
    return text
