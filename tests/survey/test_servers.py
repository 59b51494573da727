"""Widely used servers give through Askfirst what they give directly. scripts/servers runs this."""

import json
import os
import re
import socket
from pathlib import Path

import pytest

from rig import real
from rig.profiles import profile
from rig.waiting import until

INSTALLED = Path(os.environ["SURVEY_DIR"])
KEY = "made-up-key-4f9c2b7e81d3"
APPS = {"io.modelcontextprotocol/ui": {"mimeTypes": ["text/html;profile=mcp-app"]}}


def node(name, *args):
    return [str(INSTALLED / "node_modules/.bin" / name), *args]


def python(environment, name, *args):
    return [str(INSTALLED / environment / "bin" / name), *map(str, args)]


ATLASSIAN = {
    f"{product}_{name}": value
    for product in ("JIRA", "CONFLUENCE")
    for name, value in {"URL": "https://a.invalid", "PERSONAL_TOKEN": KEY}.items()
}
SERVERS = {
    "apps-example": (node("mcp-server-basic-vanillajs", "--stdio"), {}),
    "atlassian": (python("atlassian", "mcp-atlassian"), ATLASSIAN),
    "brave": (node("brave-search-mcp-server"), {"BRAVE_API_KEY": KEY}),
    "chrome-devtools": (node("chrome-devtools-mcp", "--no-usage-statistics"), {}),
    "context7": (node("context7-mcp"), {}),
    "everything": (real.everything(), {}),
    "fastmcp-app": (python("fastmcp", "python", Path(__file__).with_name("board.py")), {}),
    "fetch": (python("reference", "mcp-server-fetch"), {}),
    "figma": (node("figma-developer-mcp", "--stdio"), {"FIGMA_API_KEY": KEY}),
    "filesystem": (real.filesystem("."), {}),
    "firecrawl": (node("firecrawl-mcp"), {"FIRECRAWL_API_KEY": KEY}),
    "git": (real.git(), {}),
    "memory": (node("mcp-server-memory"), {}),
    "notion": (node("notion-mcp-server"), {"NOTION_TOKEN": KEY}),
    "playwright": (node("playwright-mcp"), {}),
    "resend": (node("resend-mcp"), {"RESEND_API_KEY": KEY}),
    "sequential-thinking": (node("mcp-server-sequential-thinking"), {}),
    "sqlite": (real.sqlite("notes.db"), {}),
    "supabase": (
        node("mcp-server-supabase", "--features", "account,database"),
        {"SUPABASE_ACCESS_TOKEN": KEY},
    ),
    "time": (python("reference", "mcp-server-time"), {}),
}
# Python's sets have one order under one seed, and another under the next.
SEED = "PYTHONHASHSEED"


@pytest.fixture(autouse=True)
def no_network():
    assert [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == []


def greeted(host):
    host.capabilities = {"extensions": APPS}
    listed = host.handshake().tools()
    host.close()
    return listed, host.greeting.get("instructions")


@pytest.mark.parametrize("name", SERVERS)
def test_a_server_lists_the_same_with_nothing_flagged_and_no_change(gate, name):
    command, env = SERVERS[name]
    direct = greeted(gate.host(command, env | {SEED: "0"}))
    assert direct[0]
    for start in range(3):
        through = greeted(gate.launch(command, server=name, env=env | {SEED: str(start)}))
        assert start > 0 or through == direct
        assert through[0].keys() == direct[0].keys() and gate.changes() == {}


def pages(host):
    listed = host.tools().values()
    uris = {tool.get("_meta", {}).get("ui", {}).get("resourceUri") for tool in listed} - {None}
    assert uris
    return [host.ask("resources/read", {"uri": uri}).result for uri in sorted(uris)]


SCRIPTS = {
    "apps-example": lambda host: [host.tools(), pages(host), host.call("get-time").ok],
    "fastmcp-app": lambda host: [host.tools(), pages(host), host.call("show_board").result],
    "atlassian": lambda host: [host.tools(), host.call("jira_get_issue", {}).failed],
}


@pytest.mark.parametrize("client", real.CLIENTS)
@pytest.mark.parametrize("name", SCRIPTS)
def test_an_official_client_sees_the_same(gate, name, client):
    command, env = SERVERS[name]
    sdk, env = [*real.CLIENTS[client], "auto"], env | {SEED: "0"}
    direct = SCRIPTS[name](gate.host([*sdk, *command], env))
    gate.write_profile(profile(name=name, allow=["*"]))
    host = gate.host([*sdk, *gate.command("connect", name, "--", *command)], env)
    until(host.tools, "the tools")
    gate.run("ack", name)
    assert SCRIPTS[name](host) == direct


def test_the_button_of_a_fastmcp_app_works(gate, person):
    host = gate.connect(SERVERS["fastmcp-app"][0], capabilities={"extensions": APPS})
    board = json.dumps(person.decide(host, "show_board", "once").result)
    [button] = set(re.findall(r'"tool": "(\w*next_page)"', board))
    assert person.decide(host, button, "once").text == "page 2"
