"""Bounds the time and the memory that one email may take."""

import time

from liquid.exceptions import ResourceLimitError
from liquid.output import LimitedStringIO

MAX_SUBJECT_LENGTH = 500
MAX_BODY_LENGTH = 200_000
MAX_OUTPUT_BYTES = 200_000  # A part may be this much longer than its template, and a value this long.
MAX_ITERATIONS = 5000  # This counts all loops together, and is the longest list too.
MAX_SECONDS = 0.5  # This is the thread's own CPU time, so a busy machine fails no email.
_MAX_CHARACTERS_MADE = 20_000_000  # Filters and captures together make no more, which bounds the memory.


class Budget:
    """Is shared by all the parts of one email."""

    def __init__(self) -> None:
        self._deadline, self._made = time.thread_time() + MAX_SECONDS, 0

    def spend(self, value: object = None) -> None:
        size = _size(value)
        self._made += size
        limit(size, MAX_OUTPUT_BYTES, "a value is too long")
        limit(self._made, _MAX_CHARACTERS_MADE, "its values are too long")
        limit(time.thread_time(), self._deadline, "it takes too long")


class Output(LimitedStringIO):
    def __init__(self, source: str) -> None:
        super().__init__(MAX_OUTPUT_BYTES + len(source.encode()))


def limit(amount: float, most: float, problem: str) -> None:
    if amount > most:
        raise ResourceLimitError(problem, token=None)


def _size(value: object) -> int:
    """Returns about how many characters the value prints as. Lists share their items, and each use counts."""
    size, waiting = 0, [value]
    while waiting and size <= MAX_OUTPUT_BYTES:
        item = waiting.pop()
        size += len(item) if isinstance(item, str) else 1
        if isinstance(item, dict | list | tuple):
            waiting += item.items() if isinstance(item, dict) else item
    return size
