"""JSON and JSON Lines, a value at a time and with its line, which streaming parsers do not give."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from django.conf import settings

from operations.imports.formats.records import REASON, BadFile, Layout, Record, repeated
from operations.imports.formats.source import CHUNK, LongLine, Source, lines_of, too_long

_DECODER = json.JSONDecoder()
_SPACE = re.compile(r"[\s\ufeff]*")
_LIST = re.compile(r'\[\s*(?:[{\]\[]|"[^\n]*",|null|-?\d+\s*[,\]]|\Z)')
_OBJECT = re.compile(r"""\{\s*(?:["'}]|\w+\s*:)""")
# {"users": [{ …, perhaps after some plain members such as "count": 2
_STRING = r'"(?:[^"\\]|\\.)*+"'
_WRAPPER = re.compile(
    rf"\{{\s*(?:{_STRING}\s*:\s*(?:{_STRING}|[\w.+-]+)\s*,\s*)*+({_STRING})\s*:\s*(?=\[\s*[{{\]])"
)
_MAX_SHAPES = 100
_LONGEST_TOKEN = len(r"\ud83d\ude00")


def is_json(source: Source) -> bool:
    start = _start_of(source)
    if _LIST.match(start) or _OBJECT.match(start):
        return True
    # JSON Lines whose first line is spoilt
    return _holds_object(next(islice(filter(str.strip, start.split("\n")), 1, None), ""))


class JsonReader:
    header: list[str] | None = None

    def __init__(self, source: Source, layout: Layout) -> None:
        self._source, self._layout = source, layout
        self._shapes: dict[tuple[str, ...], tuple[list[str | None], str | None]] = {}
        self.ignored: set[str] = set()

    def __iter__(self) -> Iterator[Record]:
        start = _start_of(self._source)
        wrapper = self._wrapper(start)
        first, second, *_ = [*islice(filter(str.strip, start.split("\n")), 2), "", ""]
        with self._source.text() as text:
            if wrapper:
                yield from (self._record(*each) for each in _Scanner(text).wrapped(wrapper))
            elif not _LIST.match(start) and (_holds_object(first) or second.startswith("{")):
                yield from self._lines(text)
            else:
                yield from (self._record(*each) for each in _Scanner(text).values())

    def _wrapper(self, start: str) -> int:
        """The length of what precedes the list in {"users": […]}, or 0 if that object is itself a row."""
        found = _WRAPPER.match(start)
        keys = re.findall(rf"({_STRING})\s*:", found[0]) if found else []
        return found.end() if found and not any(self._layout.fields_for(keys)) else 0

    def _lines(self, text: IO[str]) -> Iterator[Record]:
        for number, line in enumerate(lines_of(text), 1):
            if isinstance(line, LongLine):
                yield Record(number, {}, line, too_long())
            elif line := line.strip().lstrip("\ufeff"):
                try:
                    value = _DECODER.decode(line.removesuffix(","))
                except (ValueError, RecursionError) as error:
                    yield Record(number, {}, line, f"This line is not valid JSON: {_reason(error)}.")
                else:
                    yield self._record(number, value)

    def _record(self, line: int, raw: Any) -> Record:
        if not isinstance(raw, dict):
            return Record(line, {}, json.dumps(raw), "A row must be a JSON object.")
        raw.pop(REASON, None)
        names, twice = self._shapes.get(keys := tuple(raw)) or self._learn(keys)
        values = {
            name: value
            for name, value in zip(names, raw.values(), strict=True)
            if name and value is not None and value != ""
        }
        return Record(line, values, raw, f"Two keys stand for {twice}. Remove one." if twice else "")

    def _learn(self, keys: tuple[str, ...]) -> tuple[list[str | None], str | None]:
        names = self._layout.fields_for(keys)
        shape = names, repeated(names)
        if len(self._shapes) < _MAX_SHAPES:
            self._shapes[keys] = shape
            self.ignored.update(key for key, name in zip(keys, names, strict=True) if not name)
        return shape


class _Scanner:
    """A window on the text. After a syntax error nothing says where the next row starts, so it stops."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text
        self._window = ""
        self._at = 0
        self._line = 1

    def values(self) -> Iterator[tuple[int, Any]]:
        """The items of a list, or objects one after another."""
        while first := self._peek():
            if first == "[":
                yield from self._items()
            else:
                yield self._line, self._value()

    def wrapped(self, opening: int) -> Iterator[tuple[int, Any]]:
        self._peek()
        self._extend()
        self._move(self._at + opening)
        yield from self._items()
        while self._peek() == ",":
            self._take(",")
            self._value()
            self._take(":")
            if self._peek() == "[":
                raise BadFile(f"Line {self._line}: this file has a second list. Put each in its own file.")
            self._value()
        self._take("}")
        if self._peek():
            raise self._broken("text follows the end")

    def _items(self) -> Iterator[tuple[int, Any]]:
        self._take("[")
        while self._peek() != "]":
            yield self._line, self._value()
            if self._peek() != "]":
                self._take(",")
        self._take("]")

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._window, self._at)
            except (ValueError, RecursionError) as error:
                is_long = len(self._window) - self._at > settings.BELFRY_IMPORT_ROW_LENGTH
                if not is_long and self._extend():
                    continue
                if is_long and self._ran_out(error):
                    raise BadFile(f"Line {self._line}: {too_long()}") from None
                self._move(getattr(error, "pos", self._at))
                raise self._broken(_reason(error)) from None
            if end < len(self._window) or not self._extend():  # a number may go on
                self._move(end)
                return value

    def _ran_out(self, error: Exception) -> bool:
        """Whether the value may only lack what has not been read yet."""
        near_the_end = len(self._window) - getattr(error, "pos", 0) <= _LONGEST_TOKEN
        return near_the_end or _reason(error).startswith("Unterminated string")

    def _take(self, expected: str) -> None:
        if (found := self._peek()) != expected:
            raise self._broken(f"expected {expected!r}" if found else "it is cut short")
        self._at += 1

    def _peek(self) -> str:
        while True:
            self._move(_SPACE.match(self._window, self._at).end())  # type: ignore[union-attr]
            if self._at < len(self._window) or not self._extend():
                return self._window[self._at : self._at + 1]

    def _move(self, to: int) -> None:
        self._line += self._window.count("\n", self._at, to)
        self._at = to

    def _extend(self) -> bool:
        if more := self._text.read(CHUNK):
            self._window, self._at = self._window[self._at :] + more, 0
        return bool(more)

    def _broken(self, reason: str) -> BadFile:
        return BadFile(f"Line {self._line}: this is not valid JSON: {reason}.")


def _start_of(source: Source) -> str:
    with source.text() as text:
        return text.read(CHUNK).lstrip("\ufeff \t\r\n").replace("\r", "\n")


def _holds_object(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


def _reason(error: Exception) -> str:
    return (
        "it is nested too deeply" if isinstance(error, RecursionError) else getattr(error, "msg", str(error))
    )
