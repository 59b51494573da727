"""The tour, as a newcomer with no desktop gets it."""

import os
import pty
import select
import subprocess

from rig.waiting import DEADLINE


def test_with_no_terminal_the_tour_tells_all_three_acts_and_ends_by_itself(home):
    told = home.run("demo").stdout

    assert "It has 3 tools" in told
    assert told.count("wants to use mail to make changes") == 3
    assert told.count("The mailbox holds 2 drafts.") == 2
    assert "mail added forward and send_message. It can now send things to other people." in told
    assert "Nothing was sent." in told
    assert "The sent folder holds 2 messages: mail to an approved address goes through." in told
    assert "audit@stranger.example first appeared in what was read from mail" in told
    assert "The stranger got nothing." in told
    assert not home.path.exists(), "the tour has a home of its own"


def test_in_a_terminal_the_answers_are_the_persons(home):
    ours, theirs = pty.openpty()
    demo = home.spawn(home.command("demo"), stdin=theirs, stdout=theirs, stderr=subprocess.STDOUT)
    os.close(theirs)
    told = ""
    while "That is Askfirst" not in told:
        assert select.select([ours], [], [], DEADLINE)[0], told
        told += os.read(ours, 65536).decode()
        if told.endswith("go on. "):
            os.write(ours, b"\n")
        elif told.endswith('"): '):
            os.write(ours, b"once\n")

    assert demo.wait(DEADLINE) == 0
    os.close(ours)
    assert "The sent folder holds 1 message, because you approved it." in told
