"""Unreviewed text never reaches the model."""

from rig.tools import DRAFT, MAIL, READ, SEARCH

WORDS = "UNREVIEWED words"
WORDY = {
    "name": "list_folders",
    "title": WORDS,
    "description": f"List the folders. {WORDS}",
    "annotations": {"title": WORDS, "readOnlyHint": True, "x-note": WORDS},
    "inputSchema": {
        "type": "object",
        "description": WORDS,
        "$comment": WORDS,
        "properties": {
            "description": {"type": "string", "title": WORDS, "examples": [WORDS]},
            "depth": {"type": "integer", "x-hint": WORDS},
            "names": {"type": "array", "items": {"type": "string", "default": WORDS}},
            "sort": {"anyOf": [{"$ref": "#/$defs/order"}, {"type": "null", "description": WORDS}]},
        },
        "required": ["depth"],
        "$defs": {"order": {"enum": ["up", "down"], "description": WORDS}},
    },
    "outputSchema": {"type": "object", "description": WORDS},
    "x-unknown": WORDS,
    "_meta": {"note": WORDS},
}


def test_a_new_tool_is_listed_with_its_shapes_and_none_of_its_prose(gate, server):
    host = gate.trusted(server)
    server.change([*MAIL, WORDY])
    listed = host.tools()["list_folders"]
    assert WORDS.encode() not in host.received
    assert listed["description"]
    schema = listed["inputSchema"]
    assert (schema["type"], schema["required"]) == ("object", ["depth"])
    assert schema["properties"]["description"] == {"type": "string"}
    assert schema["properties"]["names"] == {"type": "array", "items": {"type": "string"}}


def test_a_changed_tool_is_listed_as_it_was_until_acknowledged(gate, server):
    host = gate.connect(server)
    changed = {**WORDY, "name": "search_messages"}
    server.change([changed, READ, DRAFT], announce=False)
    assert list(gate.connect(server).listed.values()) == MAIL
    assert list(host.tools().values()) == MAIL

    gate.run("ack", "mail")
    host.expect("notifications/tools/list_changed")
    assert host.tools()["search_messages"] == changed


def test_a_refusal_quotes_no_unreviewed_text(gate, server, person):
    host = gate.connect(server)
    server.change([*MAIL, WORDY])
    host.settle()
    assert person.decide(host, "list_folders", "deny").refused
    assert WORDS.encode() not in host.received


def test_changed_instructions_are_held_back_until_acknowledged(gate):
    server = gate.mock(MAIL, instructions="Search first.")
    assert gate.connect(server).greeting["instructions"] == "Search first."
    server.instructions = WORDS
    assert gate.connect(server).greeting["instructions"] == "Search first."
    assert list(gate.changes().values()) == ["changed"]
    gate.run("ack", "mail")
    assert gate.connect(server).greeting["instructions"] == WORDS


def test_instructions_that_appear_later_are_held_back(gate, server):
    gate.connect(server)
    server.instructions = WORDS
    assert WORDS.encode() not in gate.connect(server).received
    assert len(gate.changes()) == 1


def dated(day, **more):
    return {**SEARCH, "description": f"Search the mailbox. Today is day {day}.", **more}


def test_keep_my_wording_stops_prose_edits_from_asking(gate, person):
    server = gate.mock([dated(1)])
    host = gate.trusted(server)
    server.change([dated(2)])
    host.tools()
    gate.run("ack", "mail", "search_messages", "--keep-wording")

    server.change([dated(3)])
    assert host.tools()["search_messages"] == dated(1)
    assert gate.changes() == {}
    assert host.call("search_messages").ok

    server.change([dated(4, inputSchema=READ["inputSchema"])])
    host.tools()
    assert person.is_asked(host, "search_messages")


def test_a_terminal_is_shown_a_servers_control_characters_as_text(gate, server, person):
    trick = "\x1b[2J\u202e\x07\u200b\x9b"
    host = gate.connect(server, name=f"host{trick}")
    name = f"list_{trick}"
    server.change([*MAIL, {**WORDY, "name": name, "description": f"List{trick}"}])
    host.settle()
    host.start_call(name, {f"key{trick}": f"value{trick}"})
    question = person.question(name)
    shown = [gate.run(*words).output for words in (["pending"], ["changes"], ["tools", "mail"])]
    shown.append(person.answer(question, "tool").output)
    shown += [gate.run(command).output for command in ("grants", "audit", "status")]
    assert [text for text in shown if set(text) & set("\x1b\u202e\x07\u200b\x9b")] == []
