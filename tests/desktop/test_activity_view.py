"""The Activity view: the live log, its search and its export."""

import json
import shutil
import stat
from pathlib import Path

from desk.main_window import MainWindow


def test_activity_is_live_searchable_and_verifies(app, host, person):
    window = MainWindow.open(app, "Activity").wait("0 refused")
    person.decide(host, "create_draft", "deny")
    person.decide(host, "search_messages", "deny")
    window.wait("mail › create_draft").wait("mail › search_messages").wait("2 refused")
    window.assert_accessible()
    window.fill("Search the log", "SEARCH_").wait_gone("create_draft")
    assert "create_draft" not in window.wait("mail › search_messages").text
    window.fill("Search the log", "%").wait("No row matches")
    window.choose("Verify the log").wait("The audit log is intact")


def test_an_export_is_what_the_command_prints_and_is_private(app, home, approved, person):
    person.decide(approved, "search_messages", "deny", {"query": "=1+1 \u202e"})
    folder = Path(home.env["HOME"])
    window = MainWindow.open(app, "Activity").wait("mail › search_messages").choose("Export…")
    window.wait("Every row goes").assert_accessible()
    for label, shape in [("CSV", "csv"), ("JSON", "json"), ("JSON lines", "jsonl")]:
        file = folder / f"askfirst-activity.{shape}"
        window.choose(label).choose("Export").wait(str(file))
        assert file.read_text() == home.run("audit", f"--{shape}").stdout
        assert stat.S_IMODE(file.stat().st_mode) == 0o600

    window.confirm("Close").choose("Refusals").fill("Search the log", "MAIL").choose("Export…")
    window.wait("Every refusal that holds “MAIL”").choose("JSON").choose("Export")
    window.wait(f"Saved 1 row as {folder}/askfirst-activity-2.json")
    [row] = json.loads((folder / "askfirst-activity-2.json").read_text())
    assert (row["tool"], row["decision"]) == ("search_messages", "denied")


def test_an_export_that_cannot_be_written_says_where_and_why(idle_app, home):
    gone = home.root / "gone"
    app = idle_app.start(
        env={"HOME": str(gone), "XDG_DATA_HOME": str(home.work), "XDG_CACHE_HOME": str(home.work)}
    )
    window = MainWindow.open(app).choose("Done").go("Activity").choose("Export…")
    # The app has noted there that this home uses the keyring.
    shutil.rmtree(gone, ignore_errors=True)
    window.choose("Export").wait(f"Nothing was saved in {gone}: No such file").assert_accessible()


def test_a_host_goes_by_the_name_that_people_know(app, home, mail, person):
    person.decide(home.connect(mail, name="claude-ai"), "create_draft", "deny")
    window = MainWindow.open(app, "Activity").wait("create_draft")
    window.script("document.querySelector('.entry button').click()")
    assert "claude-ai" not in window.wait("Claude Desktop").text
