"""Lets a long data migration say how far it has come. A short one stays silent."""

import sys
import time

_EVERY = 5  # seconds


class Progress:
    def __init__(self, work: str, *, done: int = 0) -> None:
        self._work, self._done, self._reported = work, done, time.monotonic()

    def add(self, rows: int) -> None:
        self._done += rows
        if time.monotonic() - self._reported >= _EVERY:
            print(f"    {self._work}: {self._done:,}.", file=sys.stderr, flush=True)
            self._reported = time.monotonic()
