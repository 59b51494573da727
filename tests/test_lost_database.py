"""A lost database takes approvals with it, but nothing that restricts, and never in silence."""

import json
import shutil

import pytest

from rig.tools import FULL_MAIL, READ, tool


def deleted(home):
    for file in home.path.glob("askfirst.db*"):
        file.unlink()


def damaged(home):
    (home.path / "askfirst.db").write_bytes(b"not a database " * 1000)


def emptied(home):
    (home.path / "askfirst.db").write_bytes(b"")


def rolled_back(home):
    deleted(home)
    shutil.copy(home.work / "earlier.db", home.path / "askfirst.db")


LOSSES = [deleted, damaged, emptied, rolled_back]


@pytest.fixture
def used(gate, full_server, person):
    """With a block, a lasting grant and a lock file, and no gate."""
    gate.connect(full_server).close()
    gate.quit()
    shutil.copy(gate.path / "askfirst.db", gate.work / "earlier.db")
    gate.serve()
    host = gate.acknowledged(full_server)
    person.decide(host, "send_message", "block")
    person.decide(host, "create_draft", "tool", always=True)
    host.close()
    gate.run("lock", "askfirst.lock")
    gate.quit()
    return gate


def is_reported(home):
    words = "approvals of mail"
    status, doctor = (words in home.run(it, code=None).stdout for it in ("status", "doctor"))
    assert status == doctor
    return status


def drop_fallbacks(home):
    """As in a home that an older release left."""
    vault = json.loads((home.path / "vault.json").read_text())
    vault["entries"] = {k: v for k, v in vault["entries"].items() if "fallback" not in k}
    (home.path / "vault.json").write_text(json.dumps(vault))


@pytest.mark.parametrize("lose", LOSSES)
def test_blocks_survive_and_the_rest_is_reported_until_it_is_made_good(
    used, full_server, person, lose
):
    assert not is_reported(used)
    lose(used)
    assert is_reported(used)
    used.serve()
    assert used.status()["blocked"] == ["send_message"]
    host = used.connect(full_server)
    assert "send_message" not in host.listed and person.is_asked(host, "create_draft")
    used.restart()
    assert is_reported(used)

    used.run("ack", "mail")
    assert not is_reported(used)
    assert "audit log" in used.run("status").stdout
    assert "send_message" not in used.connect(full_server).listed


@pytest.mark.parametrize("lose", LOSSES)
def test_a_running_gate_writes_back_what_it_remembers(used, full_server, lose):
    used.serve()
    used.json("grants")
    lose(used)
    assert not is_reported(used)
    used.restart()
    host = used.connect(full_server)
    assert "send_message" not in host.listed and host.call("create_draft").ok


def test_blocks_survive_in_a_keyring(keyring, used, full_server):
    deleted(used)
    used.serve()
    assert used.json("status")["store"] == "keyring" and is_reported(used)
    assert "send_message" not in used.connect(full_server).listed


@pytest.mark.parametrize("has_fallback", [True, False])
def test_another_launch_line_is_not_taken_on_sight(used, person, has_fallback):
    deleted(used)
    if not has_fallback:
        drop_fallbacks(used)
    used.serve()
    other = used.mock(FULL_MAIL)
    used.launch(other).start_handshake()
    person.answer(person.question(kind="launch"), "deny")
    assert other.runs == []
    assert ("blocks are gone" in used.run("status").stdout) != has_fallback


def test_what_changed_with_the_loss_is_not_taken_on_sight(used, full_server):
    deleted(used)
    changed = {**READ, "description": "Read one. UNREVIEWED"}
    others = [own for own in FULL_MAIL if own != READ]
    full_server.tools = [*others, changed, tool("read_more", "Read more. UNREVIEWED")]
    full_server.instructions = "UNREVIEWED"
    used.serve()
    assert b"UNREVIEWED" not in used.connect(full_server).received
    assert used.changes().keys() == {"read_message", "read_more", "(instructions)"}


@pytest.mark.parametrize("has_fallback", [True, False])
@pytest.mark.parametrize("lose", LOSSES)
def test_a_loss_never_shrinks_a_lock_file(used, lose, has_fallback):
    file = used.work / "askfirst.lock"
    before = file.read_text()
    lose(used)
    if not has_fallback:
        drop_fallbacks(used)
    used.serve()
    used.connect(used.mock(), server="other")
    used.run("ack", "other")
    assert "mail" in used.run("lock", file, code=1).output
    assert file.read_text() == before

    used.run("lock", "--import")
    assert not is_reported(used)
    used.run("lock", file)
    assert json.loads(file.read_text())["servers"]["mail"] == json.loads(before)["servers"]["mail"]


def test_acknowledging_one_tool_again_does_not_let_the_lock_file_shrink(used, full_server, person):
    deleted(used)
    used.serve()
    person.decide(used.connect(full_server), "create_draft", "tool", always=True)
    used.run("lock", "askfirst.lock", code=1)


def test_removing_the_server_ends_the_report(used):
    deleted(used)
    used.serve()
    used.run("remove", "mail")
    assert not is_reported(used)
    assert "fallback" not in (used.path / "vault.json").read_text()


def test_a_home_that_knows_nothing_does_not_empty_a_lock_file(used):
    shutil.rmtree(used.path)
    assert "--import" in used.run("lock", "askfirst.lock", code=1).output
    assert "create_draft" in (used.work / "askfirst.lock").read_text()


def test_a_server_of_which_nothing_was_acknowledged_has_lost_nothing(gate, server):
    gate.connect(server).close()
    gate.quit()
    deleted(gate)
    assert not is_reported(gate)
    gate.run("lock")
