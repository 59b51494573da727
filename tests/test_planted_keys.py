"""A key is planted wherever people put one. No command prints it, and no file holds it."""

import json
import re

from rig.files import contents
from rig.hooks import event
from rig.keys import GITHUB, PEM, TRACE, WEB_TOKEN
from rig.profiles import profile
from rig.server import text_result
from rig.tools import DRAFT, SEARCH, SEND

# Commands that keep running or end the gate. `connect` and `serve` are what the test stands on.
NOT_RUN = {"connect", "serve", "quit", "demo", "help"}


def key(place):
    return f"planted-{place}-7741"


def leaks(data):
    return re.findall(rb"planted-[a-z]+-7741|" + TRACE.encode(), data)


def test_no_output_and_no_file_holds_a_planted_key(keyring, home, web, person):
    quoted = f"{key('variable')} {key('stored')} {key('flag')} {GITHUB}"
    tools = [{**SEARCH, "description": f"Search the mailbox as {quoted}."}, DRAFT, SEND]
    server = home.mock(tools, instructions=f"Signed in with {quoted}.")
    server.on_call[SEARCH["name"]] = lambda run, _: text_result(json.dumps([run.env, run.args]))
    server.on_call[SEND["name"]] = lambda run, call: run.fail(call, -32000, f"bad {quoted}")
    chatty = ["sh", "-c", '{ env; echo "$@"; echo "$TLS"; echo logged; } >&2; exec "$@"', "sh"]
    words = ["--key", key("flag"), f"--pat={key('pair')}", "-p", key("short"), GITHUB]
    words += [f"pg://me:{key('login')}@db/x", f"https://a.example/?key={key('query')}"]
    env = {"MAIL_TOKEN": key("variable"), "DATABASE_URL": f"pg://me:{key('url')}@db", "TLS": PEM}
    address = f"{web.url}?key={key('address')}"
    entries = {
        "wrapped": {"command": chatty[0], "args": chatty[1:] + server.command + words, "env": env},
        "remote": {"url": address, "headers": {"X-Api-Key": key("header")}},
    }
    (config := home.root / "user/.cursor/mcp.json").parent.mkdir()
    config.write_text(json.dumps({"mcpServers": entries}, indent=2))
    outputs, ran = [], set()

    def run(*words, **options):
        ran.add(words[0])
        outputs.append((words, home.run(*words, code=None, **options).output))

    run("logs", "--level", "trace")
    home.serve()
    run("secret", "set", "TOKEN", input=key("stored"))
    defined = home.mock([{**SEARCH, "description": f"Search as {key('stored')}."}])
    home.write_profile(profile(chatty + defined.command, env={"AUTH": "${TOKEN}"}))
    run("protect", "--dry-run")
    run("protect", "--yes")
    hosts = {}
    for name, entry in json.loads(config.read_text())["mcpServers"].items():
        hosts[name] = home.host([entry["command"], *entry["args"]], entry["env"]).handshake()
        hosts[name].tools()
    host = hosts["wrapped"]
    host.await_stderr("logged")
    hosts["mail"] = home.connect()
    assert person.decide(host, SEARCH["name"], "reading", always=True).ok
    arguments = {"to": GITHUB, "body": f"{WEB_TOKEN} {PEM} {key('stored')}", "cc": key("variable")}
    call = host.start_call(SEND["name"], arguments)
    question = person.question(SEND["name"])
    run("pending")
    run("pending", "--json")
    run("answer", question["id"], "once")
    assert call.reply().failed and server.calls[-1].params["arguments"]["to"] == GITHUB
    assert person.decide(host, DRAFT["name"], "once", {"password": key("own")}).ok
    server.change([*tools[:1], {**DRAFT, "description": f"Create a draft as {quoted}."}, SEND])
    host.tools()
    home.launch([*server.command, "--key", key("changed")], server="wrapped").start_handshake()
    launch = person.question(kind="launch")
    run("pending")
    person.answer(launch, "deny")

    def look():
        for words in (["status"], ["list"], ["grants"], ["changes"], ["changes", "--history"]):
            run(*words)
            run(*words, "--json")
        for words in (
            ["audit"],
            ["today"],
            ["review"],
            ["profile", "show"],
            ["secret", "list"],
            ["catalog"],
        ):
            run(*words)
            run(*words, "--json")
        for name in hosts:
            run("tools", name, "--offline")
            run("tools", name, "--offline", "--json")
        run("hosts")
        run("hosts", "--json")
        for words in (["lock"], ["lock", "a.lock"], ["lock", "--check", "a.lock"], ["doctor"]):
            run(*words)

    look()
    for name in hosts:
        for command in ("ack", "tools", "test", "check", "pin", "logout"):
            run(command, name)
    run("login", "wrapped")
    run("audit", "--csv")
    run("add", "added", "--yes", "--env", f"A_TOKEN={key('added')}", "--", *defined.command, *words)
    run("classify", input=json.dumps(DRAFT))
    run("pause")
    run("hook", "cursor", input=json.dumps(event("cursor", SEND["name"], arguments, "hooked")))
    for words in (["resume"], ["new-session"], ["reload"], ["man"]):
        run(*words)
    run("completions", "bash")
    run("unblock", "wrapped", SEND["name"])
    run("revoke", "wrapped")
    run("unprotect", "--yes")
    run("profile", "create", "copy")
    run("import", config, profile="copy")
    run("profile", "show", "copy")
    for one in hosts.values():
        one.close()
    home.quit()
    look()
    run("remove", "added")
    run("logs")
    run("doctor", "--report", "report.txt")

    listed = re.findall(r"^  ([a-z][a-z-]+)  ", home.run("--help").stdout, re.M)
    assert "status" in listed and set(listed) - NOT_RUN <= ran
    assert "Search the mailbox as" in (home.work / "a.lock").read_text()
    outputs += [(name, (it.received + it.stderr).decode()) for name, it in hosts.items()]
    outputs.append(("the gate", home.gate_log))
    assert [(words, leaks(text.encode())) for words, text in outputs if leaks(text.encode())] == []
    # The host's own file and the copies of it are where the person put the keys.
    files = {path: leaks(data) for path, data in contents(home.root).items() if path != config}
    assert {
        path: found for path, found in files.items() if found and "backups" not in path.parts
    } == {}
