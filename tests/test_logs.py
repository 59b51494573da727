"""The log tells a maintainer what happened, and holds nothing of what was said."""

import stat

from rig.profiles import profile
from rig.server import text_result
from rig.waiting import until

# In no key's format, so that only leaving them out keeps them out.
ARGUMENT, RESULT, SECRET, LAUNCH, TOOL = (
    f"{word}-of-the-walrus" for word in ("argument", "result", "secret", "launch", "tool")
)


def lines(home, *words):
    return [line for line in home.run("logs").stdout.splitlines() if all(w in line for w in words)]


def logged(home, *words):
    return until(lambda: lines(home, *words), f"a line of the log with {words}")


def test_a_session_and_its_server_are_logged_by_name(gate, server):
    gate.connect(server).close()
    for event in ("a host connected", "a server started", "a session ended"):
        assert len(logged(gate, "INFO", event, "server=mail")) == 1


def test_a_server_that_ends_is_logged_with_how(gate, server):
    gate.connect(server)
    server.run.crash()
    logged(gate, "WARN", "a server ended by itself", "server=mail", "signal 9")


def test_a_server_that_does_not_start_is_logged_with_the_kind_of_cause(gate, server):
    gate.write_profile(profile(server, env={"AUTH": "${ABSENT}"}))
    assert gate.launch().start_handshake().reply().failed
    logged(gate, "WARN", "a server was not started", "server=mail", "is missing")


def test_a_question_and_each_kind_of_refusal_are_logged(gate, server, person):
    host = gate.connect(server)
    call = host.start_call("create_draft")
    question = person.question("create_draft")
    logged(gate, "INFO", "a question was asked", question["id"], "a call", "server=mail")
    person.answer(question, "deny")
    assert call.reply().refused
    logged(gate, "INFO", "a question was closed", question["id"])
    gate.run("pause")
    assert host.call("create_draft").refused
    rows = gate.json("audit", "--kind", "call")
    assert [row["decision"] for row in rows] == ["denied", "refused"]
    for row in rows:
        logged(gate, "INFO", "a call was not run", row["decision"], f"row={row['row']}")


def test_a_granted_call_is_logged_only_at_a_raised_level(gate, server):
    assert gate.trusted(server).call("read_message").ok
    assert lines(gate, "DEBUG") == lines(gate, "a call") == []
    gate.run("logs", "--level", "debug")
    gate.restart()
    assert gate.connect(server).call("read_message").ok
    logged(gate, "DEBUG", "a call was allowed", "server=mail")
    logged(gate, "DEBUG", "a call ended", "ok")


def test_a_flood_of_refusals_leaves_room_for_the_rest(gate, server):
    host = gate.connect(server)
    for call in [host.start_call("no_such_tool") for _ in range(300)]:
        assert call.reply().failed
    host.close()
    logged(gate, "a session ended")
    refusals = lines(gate, "a call was not run")
    assert len(refusals) == 100 and "left out" in refusals[-1]


def test_the_files_are_the_owners_alone_and_outlive_a_kill(gate, server):
    host = gate.connect(server)
    gate.gate.kill()
    gate.gate.wait()
    host.close()
    gate.serve()
    assert len(logged(gate, "a server started", "server=mail")) == 1
    until(lambda: len(lines(gate, "the gate has started")) == 2, "both starts to be in the log")
    folder = gate.path / "logs"
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert {stat.S_IMODE(file.stat().st_mode) for file in folder.iterdir()} == {0o600}


def test_no_argument_result_or_secret_is_logged_or_reported_at_any_level(home, server, person):
    home.run("logs", "--level", "trace")
    home.run("secret", "set", "TOKEN", input=SECRET)
    home.write_profile(profile(server, args=[LAUNCH], env={"AUTH": "${TOKEN}"}))
    home.serve()
    server.on_call["search_messages"] = lambda *_: text_result(f"{RESULT} {SECRET}")
    server.on_call["read_message"] = lambda run, call: run.fail(call, -32000, RESULT)
    host = home.connect()
    assert RESULT in person.decide(host, "search_messages", "tool", {"query": ARGUMENT}).text
    assert person.decide(host, "read_message", "once", {"id": ARGUMENT}).failed
    assert person.decide(host, "create_draft", "deny", {"subject": ARGUMENT}).refused
    assert host.call(TOOL, {"query": ARGUMENT}).failed
    server.run.send(f"{RESULT} {SECRET}\n".encode())
    host.await_stderr(RESULT)
    server.run.crash()
    logged(home, "a server ended by itself")

    home.run("doctor", "--report", "report.txt", code=None)
    for text in (home.run("logs").stdout, (home.work / "report.txt").read_text()):
        assert "TRACE" in text and "a call was allowed" in text and "a call was not run" in text
        assert "walrus" not in text
