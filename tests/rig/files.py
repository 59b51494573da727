"""Looks at the files in a folder in which a gate may be replacing one."""

import contextlib


def survey(folder, look):
    """{path: look(path)} for everything below. A temporary file may be gone before its turn."""
    found = {}
    for path in folder.rglob("*"):
        with contextlib.suppress(FileNotFoundError):
            found[path] = look(path)
    return found


def contents(folder):
    """{path: bytes} for each regular file."""
    found = survey(folder, lambda path: path.read_bytes() if path.is_file() else None)
    return {path: data for path, data in found.items() if data is not None}


def holding(folder, text):
    """The names of the files that have this text in them."""
    return sorted(path.name for path, data in contents(folder).items() if text.encode() in data)
