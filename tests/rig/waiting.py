"""Waiting for things to happen. A deadline only ends a test that has already failed."""

import threading
import time

DEADLINE = 60


def until(check, what, seconds=DEADLINE):
    """Returns the first true value of `check`, for state that announces no event."""
    end = time.monotonic() + seconds
    pause = 0.005
    while not (value := check()):
        assert time.monotonic() < end, f"waited {seconds} s for {what}"
        time.sleep(pause)
        pause = min(pause * 1.5, 0.1)
    return value


class Inbox:
    """Things in the order they came. Each can be taken once, and all stay in `items`."""

    def __init__(self):
        self.items = []
        self._untaken = []
        self._closed = False
        self._changed = threading.Condition()

    def put(self, item):
        with self._changed:
            self.items.append(item)
            self._untaken.append(item)
            self._changed.notify_all()

    def close(self):
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def take(self, matches, what, seconds=DEADLINE):
        end = time.monotonic() + seconds
        with self._changed:
            while True:
                for index, item in enumerate(self._untaken):
                    if matches(item):
                        return self._untaken.pop(index)
                left = end - time.monotonic()
                if self._closed or left <= 0:
                    why = "the stream ended" if self._closed else f"{seconds} s passed"
                    last = [str(item)[:400] for item in self.items[-5:]]
                    raise AssertionError(f"{why} before {what}; the last to come: {last}")
                self._changed.wait(left)
