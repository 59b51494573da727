"""The official TypeScript and Python clients, against the real reference servers."""

import pytest

from rig import real
from rig.keys import GITHUB
from rig.profiles import profile
from rig.tools import MAIL, SEND
from rig.waiting import until


@pytest.fixture(params=real.CLIENTS)
def sdk(request, gate):
    def start(name, command, mode="auto"):
        shim = gate.command("connect", name, "--", *command)
        return gate.host([*real.CLIENTS[request.param], mode, *shim])

    return start


def test_the_main_job_on_the_filesystem_server(gate, sdk, person):
    host = sdk("files", real.filesystem(gate.work))
    assert len(host.tools()) == 14

    first, second, note = (gate.work / name for name in ("first", "second", "note.txt"))
    call = host.start_call("create_directory", {"path": str(first)})
    question = person.question("create_directory")
    assert question["effects"] == ["write"]
    assert not first.exists()
    person.answer(question, "server", always=True)
    assert call.reply().ok and first.is_dir()
    assert host.call("create_directory", {"path": str(second)}).ok and second.is_dir()

    writing = {"path": str(note), "content": "é😀"}
    assert person.decide(host, "write_file", "deny", writing).refused
    assert not note.exists()
    assert person.decide(host, "write_file", "once", writing).ok
    assert host.call("read_text_file", {"path": str(note)}).text == "é😀"

    gate.run("revoke", "files")
    assert person.is_asked(host, "create_directory", {"path": str(gate.work / "third")})
    assert not (gate.work / "third").exists()


def test_every_feature_of_the_everything_server_crosses(gate, sdk):
    gate.write_profile(profile(name="everything", allow=["*", "sampling/createMessage"]))
    host = sdk("everything", real.everything(), mode="legacy")
    # It adds these once it has seen what the host can do.
    until(lambda: "get-roots-list" in host.tools(), "the server's last tool")
    gate.run("ack", "everything")

    assert "hello" in host.call("echo", {"message": "hello"}).text
    assert host.call("get-structured-content", {"location": "Chicago"}).result["structuredContent"]
    assert "image" in [block["type"] for block in host.call("get-tiny-image").result["content"]]
    assert "sampled by the host" in host.call("trigger-sampling-request", {"prompt": "a"}).text
    assert "decline" in host.call("trigger-elicitation-request").text
    assert str(gate.work) in host.call("get-roots-list").text
    uri = host.ask("resources/list").result["resources"][0]["uri"]
    assert host.ask("resources/read", {"uri": uri}).result["contents"]
    assert host.ask("prompts/get", {"name": "simple-prompt"}).result["messages"]


def test_the_clients_accept_what_askfirst_itself_says_when_stateless(gate, sdk, person):
    server = gate.mock(MAIL, stateless=True)
    gate.write_profile(profile(exclude=["read_message"]))
    gate.connect(server, revision="2026-07-28").close()
    server.change([*MAIL, SEND], announce=False)

    host = sdk("mail", server.command)
    assert list(host.tools()) == ["search_messages", "create_draft", "send_message"]
    assert person.decide(host, "send_message", "deny").refused
    assert person.decide(host, "create_draft", "once").ok
    assert host.call("read_message").code == -32602
    assert "initialize" not in [message.method for message in server.messages]


@pytest.mark.parametrize("client", real.CLIENTS)
def test_a_client_sees_the_same_directly_and_through_askfirst(gate, client):
    gate.write_profile(profile(name="everything", allow=["*"]))
    shim = gate.command("connect", "everything", "--")
    hosts = [
        gate.host([*real.CLIENTS[client], "legacy", *way, *real.everything()]) for way in ([], shim)
    ]
    until(lambda: all("get-roots-list" in host.tools() for host in hosts), "the last tool")
    gate.run("ack", "everything")

    for method, params in [
        ("tools/list", None),
        ("resources/list", None),
        ("prompts/get", {"name": "simple-prompt"}),
        ("tools/call", {"name": "get-structured-content", "arguments": {"location": "Chicago"}}),
        ("tools/call", {"name": "get-tiny-image", "arguments": {}}),
        ("tools/call", {"name": "trigger-elicitation-request", "arguments": {}}),
    ]:
        direct, through = (host.ask(method, params).result for host in hosts)
        assert direct == through, method


def test_a_task_with_a_form_ends_as_it_does_directly_and_a_denial_can_be_read(gate, person):
    client = ["node", str(real.NODE / "tasks.js")]
    shim = gate.command("connect", "everything", "--")
    direct, host = (gate.host([*client, *way, *real.everything()]) for way in ([], shim))
    tool, arguments = "simulate-research-query", {"topic": "tides", "ambiguous": True}
    until(lambda: tool in direct.tools() and tool in host.tools(), "the tool")
    expected = direct.start_call(tool, arguments)

    assert "The user denied it" in person.decide(host, tool, "deny", arguments).text
    reply = person.decide(host, tool, "once", arguments)
    assert reply.ok and reply.text == expected.reply().text


def test_a_client_takes_the_result_of_a_tool_whose_output_has_changed(gate, sdk, person):
    def giving(name):
        return SEND | {"outputSchema": {"type": "object", "required": [name]}}

    server = gate.mock([giving("id")])
    gate.acknowledged(server).close()
    server.change([giving("number")], announce=False)
    server.on_call["send_message"] = lambda *_: {"content": [], "structuredContent": {"number": 1}}
    host = sdk("mail", server.command, mode="legacy")
    host.tools()
    assert person.decide(host, "send_message", "once").result["structuredContent"] == {"number": 1}


@pytest.mark.parametrize("rule", [{"pattern": "^ghp_"}, {"maxLength": 40}, {"maxLength": 400}])
def test_a_client_takes_a_result_with_a_placeholder_whatever_its_schema(gate, sdk, person, rule):
    schema = {"type": "object", "properties": {"token": {"type": "string", **rule}}}
    server = gate.mock([SEND | {"outputSchema": schema}])
    result = {
        "content": [{"type": "text", "text": "Made."}],
        "structuredContent": {"token": GITHUB},
    }
    server.on_call["send_message"] = lambda *_: result
    host = sdk("mail", server.command, mode="legacy")
    host.tools()
    given = person.decide(host, "send_message", "once").result
    assert "askfirst-masked-" in str(given) and GITHUB not in str(given)
    fits = rule == {"maxLength": 400}
    assert ("structuredContent" in given, "ran and succeeded" in str(given)) == (fits, not fits)
