"""Runs the desktop's own tools."""

import subprocess

from rig.waiting import DEADLINE


def run(*command, check=True):
    words = list(map(str, command))
    done = subprocess.run(words, capture_output=True, text=True, timeout=DEADLINE)
    assert not check or done.returncode == 0, f"{words} exited {done.returncode}: {done.stderr}"
    return done.stdout


def succeeds(*command: str) -> bool:
    return subprocess.run(command, capture_output=True, timeout=DEADLINE).returncode == 0
