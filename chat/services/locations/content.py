import mmap
import re
from collections.abc import Iterator
from typing import Literal

from django.utils.translation import gettext as _

from core.errors import Invalid

_MAX_STEPS = 2_000_000  # A step is a number read, a match, or 4 KB overwritten or searched.
_STEP_BYTES = 4096


def damaged() -> Invalid:
    """Refuses a file whose metadata points at something else, which overwriting it would destroy."""
    problem = _("This file is damaged. Save it anew, or send it in a ZIP file.")
    return Invalid.field("file", problem, code="damaged_file")


class Content:
    """A file's bytes, whose sizes and offsets may be anything. It limits the work that they can cause."""

    def __init__(self, data: mmap.mmap) -> None:
        self.data = data
        self.size = len(data)
        self._steps_left = _MAX_STEPS + 16 * self.size // _STEP_BYTES

    def number(self, at: int, length: int, order: Literal["big", "little"] = "big") -> int:
        """Beyond the end of the file, it is 0."""
        self._spend(1)
        return int.from_bytes(self.data[at : at + length], order) if 0 <= at <= self.size - length else 0

    def fill(self, start: int, end: int, byte: bytes = b"\0") -> None:
        end = min(end, self.size)
        for at in range(max(start, 0), end, _STEP_BYTES):
            self._spend(1)
            length = min(_STEP_BYTES, end - at)
            self.data[at : at + length] = byte * length

    def spans(self, pattern: re.Pattern[bytes], start: int, end: int) -> Iterator[tuple[int, int]]:
        """Yields the span of each match's last group, or of the whole match if it has none."""
        start, end = min(start, self.size), min(end, self.size)
        self._spend(1 + max(end - start, 0) // _STEP_BYTES)
        while found := pattern.search(self.data, start, end):
            self._spend(10)
            start = found.end()
            yield found.span(found.lastindex or 0)

    def spans_at(self, lead: re.Pattern[bytes], pattern: re.Pattern[bytes]) -> Iterator[tuple[int, int]]:
        """This is `spans` for a pattern that fails slowly. It is tried at each `lead`, and tries count."""
        for start, _end in self.spans(lead, 0, self.size):
            if found := pattern.match(self.data, start):
                yield found.span(found.lastindex or 0)

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            problem = _("This file is too intricate to be checked for a location. Send it in a ZIP file.")
            raise Invalid.field("file", problem, code="damaged_file")
