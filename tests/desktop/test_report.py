"""The window saves a report for a maintainer."""

from pathlib import Path

from desk.main_window import MainWindow


def test_a_report_names_the_servers_and_holds_no_argument(app, notes, host, home):
    call = host.start_call("search_messages", {"query": "a private matter"})
    notes.click("Always allow reading")
    assert call.reply().ok
    MainWindow.open(app, "Settings").choose("Save a report").wait("Saved as")
    report = (Path(home.env["HOME"]) / "askfirst-report.txt").read_text()
    assert "default/mail: stdio" in report and "## Log" in report and "private" not in report
