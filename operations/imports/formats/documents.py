"""Reads JSON and JSON Lines as records."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from core.text.jsontext import Json
from operations.imports.formats.json_stream import JsonStream, decode
from operations.imports.formats.records import REASON, Layout, Record, repeated
from operations.imports.formats.source import CHUNK, LongLine, Source, lines_of, too_long

_LIST = re.compile(r'\[\s*(?:[{\]\[]|"[^\n]*",|null|-?\d+\s*[,\]]|\Z)')
_OBJECT = re.compile(r"""\{\s*(?:["'}]|\w+\s*:)""")
# This finds the first list of objects, as in {"count": 2, "users": [{…}]}.
_INNER_LIST = re.compile(r":\s*(?=\[\s*[{\]])")
_MAX_SHAPES = 100


def is_json(source: Source) -> bool:
    start = _start_of(source)
    if _LIST.match(start) or _OBJECT.match(start):
        return True
    # It may be JSON Lines whose first line is spoilt.
    return _object_in(next(islice(filter(str.strip, start.split("\n")), 1, None), "")) is not None


class JsonReader:
    header: list[str] | None = None

    def __init__(self, source: Source, layout: Layout) -> None:
        self._source, self._layout = source, layout
        self._shapes: dict[tuple[str, ...], tuple[list[str | None], str | None]] = {}
        self.ignored: set[str] = set()

    def __iter__(self) -> Iterator[Record]:
        start = _start_of(self._source)
        wrapper = self._is_wrapper(start)
        first, second = islice(chain(filter(str.strip, start.split("\n")), ["", ""]), 2)
        has_lines = _object_in(first) is not None or second.startswith("{")
        with self._source.text() as text:
            if has_lines and not (wrapper or _LIST.match(start)):
                yield from self._lines(text)
            else:
                stream = JsonStream(text)
                for line, raw in stream.wrapped_rows() if wrapper else stream.rows():
                    yield self._record(line, raw)

    def _is_wrapper(self, start: str) -> bool:
        """Tells {"users": […]} from an object that is itself a row, and has a list in one of its fields."""
        found = _INNER_LIST.search(start)
        if not (found and (opening := _object_in(f"{start[: found.end()]}null}}"))):
            return False
        whole = _object_in(start.partition("\n")[0])
        return set(self._layout.fields_for(list(whole or opening))) <= {None, *self._layout.foreign}

    def _lines(self, text: IO[str]) -> Iterator[Record]:
        for number, line in enumerate(lines_of(text), 1):
            if isinstance(line, LongLine):
                yield Record(number, {}, line, too_long())
            elif line := line.strip().lstrip("\ufeff"):
                try:
                    value = _value_in(line.removesuffix(","))
                except ValueError as error:
                    reason = getattr(error, "msg", error)
                    yield Record(number, {}, line, f"This line is not valid JSON: {reason}.")
                else:
                    yield self._record(number, value)

    def _record(self, line: int, raw: Any) -> Record:
        if not isinstance(raw, dict):
            return Record(line, {}, json.dumps(raw), "A row must be a JSON object.")
        raw.pop(REASON, None)
        row = self._layout.translate(raw) if self._layout.translate else raw
        names, twice = self._shapes.get(keys := tuple(row)) or self._learn(keys)
        values = {
            name: value
            for name, value in zip(names, row.values(), strict=True)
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


def _start_of(source: Source) -> str:
    with source.text() as text:
        return text.read(CHUNK).lstrip("\ufeff \t\r\n").replace("\r", "\n")


def _value_in(text: str) -> Any:
    value, end = decode(text)
    if text[end:].strip():
        raise ValueError("text follows the end")
    return value


def _object_in(text: str) -> Json | None:
    try:
        value = _value_in(text.strip())
    except ValueError:
        return None
    return value if isinstance(value, dict) else None
