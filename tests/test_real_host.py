"""Gemini CLI, offline and with a scripted model, through an entry that `protect` wrote."""

import json
import subprocess

from rig import real
from rig.configs import Config, stdio


def test_gemini_cli_lists_the_tools_and_its_call_waits_for_the_person(gate, person):
    (gate.work / "note.txt").write_text("from the real server")
    config = Config(gate, "gemini", files=stdio(real.filesystem(gate.work), trust=True))
    config.path.write_text(json.dumps(json.loads(config.text) | real.GEMINI_OFFLINE))
    gate.run("protect", "--host", "gemini", "--yes")

    call = {"name": "mcp_files_read_text_file", "args": {"path": str(gate.work / "note.txt")}}
    flags = real.gemini_script(gate.root / "model.jsonl", {"functionCall": call}, {"text": "Done."})
    gemini = gate.spawn(
        [*real.GEMINI, *flags, "--prompt", "Read the note."],
        {"GEMINI_API_KEY": "unused", "ASKFIRST_HOME": ""},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
    )
    events = (json.loads(line) for line in gemini.stdout)
    next(event for event in events if event["type"] == "tool_use")

    person.answer(person.question("read_text_file", server="files"), "once")
    [result] = [event for event in events if event["type"] == "tool_result"]
    assert (result["status"], gemini.wait()) == ("success", 0)
    assert "from the real server" in result["output"]
