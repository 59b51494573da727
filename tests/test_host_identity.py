"""Which host a session belongs to, and so how long its questions wait."""

import time

import pytest

from rig.configs import Config, stdio


def question_from(home, host, name):
    host.info["name"] = name
    host.handshake().start_call("create_draft")
    question = home.person.question()
    return question["host"], round(question["deadline"] / 1000 - time.time())


@pytest.mark.parametrize(
    ("config", "name", "shown", "least", "most"),
    [
        ("claude-desktop", "local-agent-mode-mail", "Claude Desktop", 0, 50),
        ("hermes", "mcp", "Hermes Agent", 200, 300),
        ("codex", "codex-mcp-client", "Codex", 200, 300),
        ("zed", "Zed", "Zed", 200, 300),
        # An entry that was copied into another host's config.
        ("codex", "cursor-vscode", "Cursor", 0, 25),
    ],
)
def test_a_protected_entrys_question_names_its_host_and_uses_its_time(
    gate, server, config, name, shown, least, most
):
    config = Config(gate, config, mail=stdio(server))
    gate.run("protect", "--yes")
    host, seconds = question_from(gate, config.launch(), name)
    assert host == shown and least <= seconds <= most


def test_an_entry_that_was_written_by_hand_gets_the_hosts_usual_time(gate, server):
    host, seconds = question_from(gate, gate.launch(server), "codex-mcp-client")
    assert host == "Codex" and seconds <= 50
