"""However a prompt ends, the terminal is left as it was."""

import fcntl
import os
import pty
import select
import signal
import termios

import pytest

from rig.waiting import DEADLINE, until


def take_terminal():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    # A suite that a shell runs in the background ignores these, and its children would too.
    for number in (signal.SIGINT, signal.SIGQUIT):
        signal.signal(number, signal.SIG_DFL)


class Terminal:
    def __init__(self, home, *words):
        self.keys, self.device = pty.openpty()
        self.before = self.mode()
        self.shown = b""
        self.process = home.spawn(
            home.command(*words),
            {"TERM": "xterm"},
            **dict.fromkeys(["stdin", "stdout", "stderr"], self.device),
            start_new_session=True,
            preexec_fn=take_terminal,
        )
        until(lambda: self.read() and self.mode() != self.before, "the prompt")

    def mode(self):
        return termios.tcgetattr(self.device)

    def read(self):
        while select.select([self.keys], [], [], 0)[0]:
            self.shown += os.read(self.keys, 4096)
        return self.shown

    def is_left_as_it_was(self):
        self.process.wait(DEADLINE)
        shows_cursor = self.read().rfind(b"\x1b[?25h") >= self.shown.rfind(b"\x1b[?25l")
        return shows_cursor and self.mode() == self.before


@pytest.mark.parametrize("words", [("secret", "set", "TOKEN"), ("profile", "delete", "work")])
@pytest.mark.parametrize("ending", [b"\x03", signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_in_a_prompt_leaves_the_terminal_as_it_was(home, words, ending):
    home.run("profile", "create", "work")
    terminal = Terminal(home, *words)
    if isinstance(ending, bytes):
        os.write(terminal.keys, ending)
    else:
        terminal.process.send_signal(ending)
    assert terminal.is_left_as_it_was() and terminal.process.returncode != 0
    assert home.json("secret", "list") == [] and home.profile_file("work").exists()


def test_ctrl_c_in_the_picker_restores_the_terminal_and_adds_nothing(home, server):
    terminal = Terminal(home, "add", "mail", "--", *server.command)
    os.write(terminal.keys, b"\x03")
    assert terminal.is_left_as_it_was()
    assert home.json("list") == []


def test_a_typed_secret_is_stored_and_never_shown(home):
    terminal = Terminal(home, "secret", "set", "TOKEN")
    os.write(terminal.keys, b"hush-typed-value\n")
    assert terminal.is_left_as_it_was() and b"hush" not in terminal.shown
    assert home.json("secret", "list") == [{"name": "TOKEN"}]
