"""The client that the official suite judges: a plain host, behind it the real shim and gate.

The host does what the suite expects of an application: it calls what is listed, fills in forms,
and retries with the input that was asked for. HTTP and OAuth are all Askfirst's.
"""

import contextlib
import json
import os
import shlex
import sys
import threading

from rig.home import Home
from rig.messages import STATELESS
from rig.profiles import toml

REVISION = os.environ.get("MCP_CONFORMANCE_PROTOCOL_VERSION", "2025-11-25")
CONTEXT = json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}"))
# The address that the suite's issuer expects a client with a metadata document to have.
CLIENT_DOCUMENT = "https://conformance-test.local/client-metadata.json"
# A person who approves at once: the suite's issuers redirect straight back.
BROWSER = [sys.executable, "-c", "import sys, urllib.request as u; u.urlopen(sys.argv[1])"]
SAMPLES = {"number": 2, "integer": 2, "boolean": True, "object": {}, "array": []}


def fill(schema, samples=SAMPLES):
    """A value for each field that has a default or is required."""
    return {
        name: field.get("default", samples.get(field.get("type"), "text"))
        for name, field in schema.get("properties", {}).items()
        if "default" in field or name in schema.get("required", [])
    }


def elicited(params):
    return {"action": "accept", "content": fill(params["requestedSchema"])}


def answer_forms(host):
    with contextlib.suppress(AssertionError):
        while True:
            asked = host.expect("elicitation/create")
            host.send({"jsonrpc": "2.0", "id": asked["id"], "result": elicited(asked.params)})


def call_all(host, calls):
    """Every first round comes before any retry, so other calls run while one is unfinished."""
    first = [(call, host.ask("tools/call", call)) for call in calls]
    for call, reply in first:
        print(call["name"], reply, file=sys.stderr)
        result = reply.get("result", {})
        if result.get("resultType") == "input_required":
            wanted = result["inputRequests"].items()
            inputs = {key: elicited(wish["params"]) for key, wish in wanted}
            state = {key: result[key] for key in ["requestState"] if key in result}
            host.ask("tools/call", {**call, "inputResponses": inputs, **state}).result  # noqa: B018


def converse(home, host):
    greeting = host.start_handshake()
    if REVISION == STATELESS and greeting.reply().code == -32022:
        greeting = host.start_handshake()
    host.handshake(greeting if REVISION != STATELESS else None)
    tools = host.tools()
    home.run("ack", "remote")
    tools = host.tools()
    # A tool that takes a schema is given that of the first tool, as the host received it.
    schemas = [tool["inputSchema"] for tool in tools.values()]
    samples = SAMPLES | {"object": schemas[0] if schemas else {}}
    calls = [
        {"name": name, "arguments": fill(tools[name]["inputSchema"], samples)} for name in tools
    ]
    call_all(host, CONTEXT.get("toolCalls", calls))
    for kind, method, key in [("resources", "read", "uri"), ("prompts", "get", "name")]:
        if kind in host.greeting["capabilities"]:
            for item in host.ask(f"{kind}/list").result[kind]:
                host.ask(f"{kind}/{method}", {key: item[key]})


def main(url):
    home = Home()
    home.env["BROWSER"] = shlex.join(BROWSER)
    oauth = {"client_metadata_url": CLIENT_DOCUMENT}
    if "client_id" in CONTEXT:
        home.env["CLIENT_SECRET"] = CONTEXT["client_secret"]
        oauth |= {"client_id": CONTEXT["client_id"], "client_secret": "${CLIENT_SECRET}"}
    try:
        server = f"[mcp_servers.remote]\nurl = {toml(url)}\noauth = {toml(oauth)}\n"
        home.write_profile(f'mode = "trust"\n{server}')
        home.serve()
        abilities = {"elicitation": {}, "roots": {}, "sampling": {}}
        host = home.launch(server="remote", revision=REVISION, capabilities=abilities)
        threading.Thread(target=answer_forms, args=[host], daemon=True).start()
        converse(home, host)
    finally:
        print(home.logs(), file=sys.stderr)
        home.close()


if __name__ == "__main__":
    main(sys.argv[-1])
