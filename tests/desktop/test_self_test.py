"""`doctor --self-test`, with the real keyring and a real click."""

import subprocess

import pytest

from rig.waiting import DEADLINE


def start(home):
    command = home.command("doctor", "--self-test", "--report", "report.txt")
    return home.spawn(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def outcome(home, doctor):
    return doctor.wait(DEADLINE), (home.work / "report.txt").read_text()


def test_it_starts_the_app_and_reports_the_keyring_and_the_click(idle_app, home, notes):
    doctor = start(home)
    assert notes.wait("self-test").body.endswith(" END")
    notes.click("It ends in END")
    code, report = outcome(home, doctor)
    assert code == 0 and "read back and deleted" in report and "your click arrived" in report
    assert home.json("grants") == []


@pytest.mark.parametrize(
    ("act", "finding"),
    [
        (lambda notes: notes.click("It is cut off"), "the text was cut off"),
        (lambda notes: notes.dismiss_all(), "closed without one of its buttons"),
    ],
)
def test_any_other_answer_is_a_problem(app, home, notes, act, finding):
    doctor = start(home)
    notes.wait("self-test")
    act(notes)
    code, report = outcome(home, doctor)
    assert code == 1 and finding in report


def test_with_no_service_it_says_so_at_once(app, home, notes):
    notes.stop_service()
    code, report = outcome(home, start(home))
    assert code == 1 and "did not take it" in report and "such as dunst" in report
