"""Rows as the parameters of one statement, so that its text never depends on how many there are."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from types import NoneType, UnionType
from typing import Any, Literal, Protocol, Union, get_args, get_origin, get_type_hints
from uuid import UUID

import orjson

from core.text.jsontext import dumps

Kind = Literal["text", "bigint", "boolean", "uuid", "timestamptz", "jsonb"]

_KINDS: dict[type, Kind] = {
    bool: "boolean",
    int: "bigint",
    str: "text",
    UUID: "uuid",
    datetime: "timestamptz",
}


class Record(Protocol):
    """A record is a named tuple."""

    def _asdict(self) -> dict[str, Any]: ...

    def __iter__(self) -> Iterator[Any]: ...


class Rows(tuple[str, ...]):
    """Stands for several parameters in a row. The functions of `core.db.sql` spread it out."""


@functools.cache
def kinds_of(record: type) -> dict[str, Kind]:
    def kind(hint: Any) -> Kind:
        if get_origin(hint) in {Union, UnionType}:
            [hint] = set(get_args(hint)) - {NoneType}
        return next((_KINDS[base] for base in getattr(hint, "__mro__", ()) if base in _KINDS), "jsonb")

    return {name: kind(hint) for name, hint in get_type_hints(record).items()}


def for_postgresql(columns: Sequence[Sequence[Any]], kinds: Mapping[str, Kind]) -> tuple[str, Rows]:
    """Passes one array for each column, which PostgreSQL reads several times as fast as JSON."""
    arrays = Rows(map(_array, columns, kinds.values()))
    count, names = len(columns[0]), ", ".join(f'"{name}"' for name in kinds)
    # A plan that is kept takes any list for one of ten, and is not used for a shorter one unless told.
    if count == 1:
        cells = ", ".join(f'(%s::{kind}[])[1] AS "{name}"' for name, kind in kinds.items())
        return f"(SELECT {cells})", arrays
    limit = " LIMIT 4" if count <= 4 else ""
    places = ", ".join(f"%s::{kind}[]" for kind in kinds.values())
    return f"(SELECT * FROM unnest({places}) AS given ({names}){limit})", arrays


def for_sqlite(columns: Sequence[Sequence[Any]], kinds: Mapping[str, Kind]) -> tuple[str, Rows]:
    picks = ", ".join(f"json_extract(value, '$[{index}]') AS \"{name}\"" for index, name in enumerate(kinds))
    stored = [
        _each(_SQLITE_FORMS[kind], cells) if kind in _SQLITE_FORMS else cells
        for cells, kind in zip(columns, kinds.values(), strict=True)
    ]
    return f"(SELECT {picks} FROM json_each(%s))", Rows([dumps(list(zip(*stored, strict=True))).decode()])


def sqlite_time(value: datetime) -> str:
    return str(value.astimezone(UTC).replace(tzinfo=None))


def time_from_text(text: str) -> datetime:
    """Reads a time that a query has cast to text. SQLite's is in UTC, and does not say so."""
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _json_text(value: Any) -> str:
    return dumps(value).decode()


# These are the forms in which Django's fields store these on SQLite.
_SQLITE_FORMS: dict[Kind, Callable[[Any], str]] = {
    "uuid": lambda value: str(value).replace("-", ""),
    "timestamptz": sqlite_time,
    "jsonb": _json_text,
}


def _each(convert: Callable[[Any], str], cells: Iterable[Any]) -> list[str | None]:
    return [None if cell is None else convert(cell) for cell in cells]


def _array(cells: Sequence[Any], kind: Kind) -> str:
    """Writes the cells as a PostgreSQL array.

    Apart from its brackets, a JSON list without escapes is PostgreSQL's text for the same array.
    """
    written = _json_text(_each(_json_text, cells) if kind == "jsonb" else cells)
    if "\\" not in written:
        return f"{{{written[1:-1]}}}"
    return f"{{{','.join(map(_element, orjson.loads(written)))}}}"


def _element(cell: object) -> str:
    return "NULL" if cell is None else '"' + str(cell).replace("\\", "\\\\").replace('"', '\\"') + '"'
