"""Reads the rows of a JSON document, one at a time and each with its line.

The standard library parses every value. This module only steps from one value to the next.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from django.conf import settings

from operations.imports.formats.records import BadFile
from operations.imports.formats.source import CHUNK, too_long

# A rejected row is written out again, which must stay within Python's recursion limit.
MAX_DEPTH = 500

_DECODER = json.JSONDecoder()
# Files that were joined end to end have byte order marks between their values.
_SPACE = re.compile(r"[\s\ufeff]*")
# Text that was copied from a web page is indented with no-break spaces.
_WEB_INDENT = re.compile(r"\n *\xa0[ \xa0]*")
# This close to the end of the buffer, a number or a word such as -Infinity may go on in the next chunk.
_LONGEST_WORD = 10

Row = tuple[int, Any]


def decode(text: str, start: int = 0) -> tuple[Any, int]:
    """Returns the value that begins at `start`, and where it ends. Raises ValueError."""
    with suppress(RecursionError):
        value, end = _DECODER.raw_decode(text, start)
        if end - start < 2 * MAX_DEPTH or _depth(value) <= MAX_DEPTH:
            return value, end
    raise ValueError(f"it is nested too deeply, by more than {MAX_DEPTH} levels")


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        level = [child for item in level for child in (item.values() if isinstance(item, dict) else item)]
        depth += 1
    return depth


class JsonStream:
    """A syntax error raises BadFile, because nothing says where the next row starts."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text
        self._buffer, self._position, self._line = "", 0, 1

    def rows(self) -> Iterator[Row]:
        """Yields the items of lists, and objects that follow one another."""
        while self._peek():
            if self._take("["):
                yield from (self._row() for _ in self._members("]"))
            else:
                yield self._row()

    def wrapped_rows(self) -> Iterator[Row]:
        """Yields the items of the one list in an object such as {"count": 2, "users": […]}."""
        lists = 0
        self._expect("{")
        for _ in self._members("}"):
            self._row()
            self._expect(":")
            if not self._take("["):
                self._row()
            elif (lists := lists + 1) > 1:
                raise BadFile(f"Line {self._line}: this file has a second list. Put each in its own file.")
            else:
                yield from (self._row() for _ in self._members("]"))
        if self._peek():
            raise self._broken("text follows the end")

    def _members(self, closing: str) -> Iterator[None]:
        """Stops before each member of a list or an object. The last one may be followed by a comma."""
        while not self._take(closing):
            yield
            if self._peek() != closing:
                self._expect(",")

    def _row(self) -> Row:
        self._peek()
        while True:
            try:
                value, end = decode(self._buffer, self._position)
            except json.JSONDecodeError as error:
                cut = error.msg.startswith("Unterminated") or self._is_near_end(error.pos)
                if cut and self._read_more():
                    continue
                self._move_to(error.pos)
                at_end = error.msg.startswith("Unterminated") or not self._peek()
                raise self._broken("it is cut short" if at_end else error.msg) from None
            except ValueError as error:
                raise self._broken(str(error)) from None
            if not (self._is_near_end(end) and self._read_more()):
                line = self._line
                self._move_to(end)
                return line, value

    def _peek(self) -> str:
        """Passes over white space, and returns the next character. That is empty at the end of the file."""
        while True:
            self._move_to(_SPACE.match(self._buffer, self._position).end())  # type: ignore[union-attr]
            if self._position < len(self._buffer) or not self._read_more():
                return self._buffer[self._position : self._position + 1]

    def _take(self, character: str) -> bool:
        found = self._peek() == character
        self._position += found
        return found

    def _expect(self, character: str) -> None:
        if not self._take(character):
            raise self._broken(f"Expecting {character!r}" if self._peek() else "it is cut short")

    def _move_to(self, position: int) -> None:
        self._line += self._buffer.count("\n", self._position, position)
        self._position = position

    def _is_near_end(self, position: int) -> bool:
        return len(self._buffer) - position < _LONGEST_WORD

    def _read_more(self) -> bool:
        if len(self._buffer) - self._position > settings.BELFRY_IMPORT_ROW_LENGTH + _LONGEST_WORD:
            raise BadFile(f"Line {self._line}: {too_long()}")
        if chunk := self._text.read(CHUNK):
            self._buffer, self._position = _WEB_INDENT.sub("\n", self._buffer[self._position :] + chunk), 0
        return bool(chunk)

    def _broken(self, reason: str) -> BadFile:
        return BadFile(f"Line {self._line}: this is not valid JSON: {reason}.")
