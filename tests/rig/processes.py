"""Finds the processes that belong to one test, wherever they have been re-parented."""

import contextlib

import psutil


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def started_in(folder):
    """Those whose environment names `folder`, which no other test or program knows of."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if any(f"{folder}/" in value for value in process.environ().values()):
                found.append(process)
    return found


def running(folder, word):
    """Those of them that have this word on their command line."""
    found = []
    for process in started_in(folder):
        with contextlib.suppress(psutil.Error):
            if word in process.cmdline():
                found.append(process)
    return found


def kill(processes):
    """Ends them, and returns their command lines."""
    commands = []
    for process in processes:
        with contextlib.suppress(psutil.Error):
            commands.append(" ".join(process.cmdline()))
            process.kill()
    return commands
