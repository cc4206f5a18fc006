"""The rows of a JSON document, one at a time and each with its line."""

import io
import json
import re
import secrets
from collections import deque
from collections.abc import Iterator
from decimal import Decimal
from typing import IO, Any

import ijson
from django.conf import settings

from operations.imports.formats.records import BadFile
from operations.imports.formats.source import CHUNK, too_long

STRING = r'"(?:[^"\\]++|\\.)*+"'
# Up to the last string or comma, so that no token is cut in two.
_WHOLE_TOKENS = re.compile(rf'(?:[^"]*+{STRING})*+(?:[^"]*(?=,))?', re.DOTALL)

# Exports hold things that ijson takes badly. It refuses the whole file for NaN, an undecodable byte, a last
# comma or a byte order mark, and turns half of a surrogate pair into "?". Its C parser crashes on an integer
# of thousands of digits.
_ODD_VALUE = r"NaN|-?Infinity|-?\d[\d.eE+-]{18,}"
_ODD_SPACE = r"[\ufeff\x1c-\x1f\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]|,(?=\s*\])"
_PLAIN_STRING = r'"(?:[^"\\\ud800-\udfff]++|\\(?!u[dD]).)*+"'
_NEXT_ODDITY = re.compile(
    rf'(?P<plain>(?:[ \n:{{}}]++|{_PLAIN_STRING}|(?!{_ODD_VALUE}|{_ODD_SPACE})[^"])*+)'
    rf"(?:(?P<value>{STRING}|{_ODD_VALUE})|(?P<space>{_ODD_SPACE})|(?P<rest>.*))",
    re.DOTALL,
)
_STAND_IN = secrets.token_hex(8)

_MAX_DEPTH = 900  # a rejected row is written out again, within Python's recursion limit
_NESTING = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}

Row = tuple[int, Any]


class JsonStream:
    """After a syntax error nothing says where the next row starts, so it stops."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text
        self._line = self._row_line = 1
        self._row_length = 0  # of the chunks read since the last row began
        self._unparsed = ""
        self._odd_values: deque[str] = deque()
        self._events = self._parse()

    def rows(self) -> Iterator[Row]:
        """The items of a list, or objects one after another."""
        for event, value in self._events:
            if event == "start_array":
                yield from self._items()
            else:
                yield self._line, self._build(event, value)

    def wrapped_rows(self, opening: int) -> Iterator[Row]:
        """The items of the list in {"users": […]}. The `opening` characters before it are passed over."""
        start = self._text.read(CHUNK)
        end = start.index("{") + opening
        self._line += start.count("\n", 0, end)
        self._unparsed = '{"":' + start[end:]
        next(event for event, _ in self._events if event == "start_array")
        yield from self._items()
        for event, value in self._events:
            if event == "end_map":
                break
            if event == "start_array":
                raise BadFile(f"Line {self._line}: this file has a second list. Put each in its own file.")
            if event != "map_key":
                self._build(event, value)
        if next(self._events, None):
            raise self._broken("text follows the end")

    def _items(self) -> Iterator[Row]:
        for event, value in self._events:
            if event == "end_array":
                return
            yield self._line, self._build(event, value)

    def _build(self, event: str, value: Any) -> Any:
        self._row_line, self._row_length = self._line, 0
        builder, depth = ijson.ObjectBuilder(), 0
        while True:
            if value is None:
                depth += _NESTING.get(event, 0)
                if depth > _MAX_DEPTH:
                    raise self._broken("it is nested too deeply")
            elif type(value) is Decimal:
                value = float(value)
            builder.event(event, value)
            if not depth:
                return builder.value
            event, value = next(self._events)

    def _parse(self) -> Iterator[tuple[str, Any]]:
        """ijson gives no positions, so it is fed a line at a time."""
        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events, multiple_values=True)
        try:
            for chunk in self._chunks():
                for line in io.BytesIO(_NEXT_ODDITY.sub(self._set_aside, chunk).encode(errors="replace")):
                    parser.send(line)
                    yield from map(self._put_back, events) if self._odd_values else events
                    events.clear()
                    self._line += line.endswith(b"\n")
        except ijson.JSONError as error:
            raise self._broken(str(error).partition("\n")[0].split(": ", 1)[-1].rstrip(".")) from None
        try:
            parser.send(b"\n")  # or a string left open after the last row would pass
            parser.close()
        except ijson.JSONError:
            raise self._broken("it is cut short") from None
        yield from events

    def _chunks(self) -> Iterator[str]:
        rest = self._unparsed
        while chunk := self._text.read(CHUNK):
            self._row_length += len(chunk)
            rest += chunk
            end = _WHOLE_TOKENS.match(rest).end()  # type: ignore[union-attr]
            yield rest[:end]
            rest = rest[end:]
            if self._row_length > settings.BELFRY_IMPORT_ROW_LENGTH:
                yield rest  # a syntax error in it is the better explanation
                raise BadFile(f"Line {self._row_line}: {too_long()}")
        yield rest

    def _set_aside(self, found: re.Match[str]) -> str:
        if found["value"]:
            self._odd_values.append(found["value"])
            return f'{found["plain"]}"{_STAND_IN}"'
        return f"{found['plain']} " if found["space"] else found[0]

    def _put_back(self, parsed: tuple[str, Any]) -> tuple[str, Any]:
        event, value = parsed
        if value != _STAND_IN:
            return parsed
        try:
            value = json.loads(self._odd_values.popleft())
        except ValueError as error:
            raise self._broken(getattr(error, "msg", str(error))) from None
        if event == "map_key" and not isinstance(value, str):
            raise self._broken("a key must be in double quotes")
        return event, value

    def _broken(self, reason: str) -> BadFile:
        return BadFile(f"Line {self._line}: this is not valid JSON: {reason}.")
