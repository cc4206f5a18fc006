"""Set-based SQL that runs on both databases. What differs between them lives here."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from types import NoneType, UnionType
from typing import Any, Literal, Protocol, TypeVar, Union, get_args, get_origin, get_type_hints
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model
from django.db.models.expressions import RawSQL

from core.jsontext import dumps

M = TypeVar("M", bound=Model)
Kind = Literal["text", "bigint", "boolean", "uuid", "timestamptz", "jsonb"]

_KINDS: dict[type, Kind] = {
    bool: "boolean",
    int: "bigint",
    str: "text",
    UUID: "uuid",
    datetime: "timestamptz",
}


class Record(Protocol):
    """A named tuple."""

    @property
    def _fields(self) -> tuple[str, ...]: ...

    def __iter__(self) -> Iterator[Any]: ...


def is_postgresql() -> bool:
    return _database().vendor == "postgresql"


def table(rows: Iterable[Iterable[Any]], /, **columns: Kind) -> tuple[str, str]:
    """Turns rows into a subquery and its one parameter, so that a statement's size never depends on them.

    source, rows = table([("post:1", 5)], key="text", seq="bigint")
    execute(f"UPDATE room SET seq = new.seq FROM {source} AS new WHERE room.key = new.key", [rows])
    """
    if is_postgresql():
        picks = [
            f"NULLIF(item->{index}, 'null') AS \"{name}\""
            if kind == "jsonb"
            else f'(item->>{index})::{kind} AS "{name}"'
            for index, (name, kind) in enumerate(columns.items())
        ]
        rows = list(rows)
        return f"(SELECT {', '.join(picks)} FROM {_items(len(rows))})", _encode(rows)

    picks = [f"json_extract(value, '$[{index}]') AS \"{name}\"" for index, name in enumerate(columns)]
    adapters = [_SQLITE_ADAPTERS.get(kind) for kind in columns.values()]
    if any(adapters):
        rows = (
            [
                adapt(cell) if adapt and cell is not None else cell
                for adapt, cell in zip(adapters, row, strict=True)
            ]
            for row in rows
        )
    return f"(SELECT {', '.join(picks)} FROM json_each(%s))", _encode(rows)


def records(rows: Sequence[Record]) -> tuple[str, str]:
    """The same for one or more named tuples, whose class names the columns and gives their types."""
    return table(rows, **_kinds(type(rows[0])))


def names(record: type[Record]) -> str:
    """The columns of `records`, for an INSERT."""
    return ", ".join(f'"{name}"' for name in _kinds(record))


def column(values: Iterable[Any], kind: Kind = "text") -> tuple[str, str]:
    """The same for `WHERE x IN …`."""
    return table(([value] for value in values), value=kind)


def among(values: Iterable[Any], kind: Kind = "text") -> RawSQL:
    """The same for the ORM's `__in`: one parameter, however many values."""
    source, rows = column(values, kind)
    return RawSQL(source[1:-1], [rows])


def for_update(*, skip_locked: bool = False) -> str:
    """SQLite has no row locks: its transactions take turns."""
    if not is_postgresql():
        return ""
    return "FOR NO KEY UPDATE SKIP LOCKED" if skip_locked else "FOR NO KEY UPDATE"


def fetch(sql: str, params: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    if (database := _database()).can_prepare(sql):
        return database.run_prepared(sql, params).rows
    with database.cursor() as cursor:
        cursor.execute(sql, _adapted(params))
        return cursor.fetchall()


def execute(sql: str, params: Sequence[Any] = ()) -> int:
    """Returns the number of rows changed."""
    if (database := _database()).can_prepare(sql):
        return database.run_prepared(sql, params).changed
    with database.cursor() as cursor:
        cursor.execute(sql, _adapted(params))
        return cursor.rowcount


def defer(sql: str, params: Sequence[Any] = ()) -> None:
    """In a transaction, it may travel with the next statement or the commit, which then raises its error."""
    if (database := _database()).in_atomic_block and database.can_prepare(sql):
        database.defer(sql, params)
    else:
        execute(sql, params)


def instances(model: type[M], sql: str, params: Sequence[Any] = ()) -> list[M]:
    """For the lookups that every call makes, where building a queryset costs more than running it.

    The query selects `{columns}`, which stands for the model's own.
    """
    database = _database()
    columns, names, converters = _layout(model, database.vendor)
    found = []
    for row in fetch(sql.replace("{columns}", columns), params):
        values = list(row)
        for index, expression, convert in converters:
            values[index] = convert(values[index], expression, database)
        found.append(model.from_db(database.alias, names, values))
    return found


def first(model: type[M], sql: str, params: Sequence[Any] = ()) -> M | None:
    return next(iter(instances(model, sql, params)), None)


def insert(instance: Model) -> None:
    """A deferred `save` for a new row that has all its values, its key too. It sends no signal."""
    database, meta = _database(), instance._meta
    values = [
        each.get_db_prep_save(getattr(instance, each.attname), database) for each in meta.concrete_fields
    ]
    columns, places = _layout(type(instance), database.vendor)[0], ", ".join(["%s"] * len(values))
    defer(f"INSERT INTO {meta.db_table} ({columns}) VALUES ({places})", values)
    instance._state.adding, instance._state.db = False, database.alias


def _database() -> Any:
    return connections[DEFAULT_DB_ALIAS]


@functools.cache
def _kinds(record: type) -> dict[str, Kind]:
    def kind(hint: Any) -> Kind:
        if get_origin(hint) in {Union, UnionType}:
            [hint] = set(get_args(hint)) - {NoneType}
        return next((_KINDS[base] for base in getattr(hint, "__mro__", ()) if base in _KINDS), "jsonb")

    return {name: kind(hint) for name, hint in get_type_hints(record).items()}


@functools.cache
def _layout(model: type[Model], vendor: str) -> tuple[str, list[str], list[tuple[int, Any, Any]]]:
    database, fields = _database(), model._meta.concrete_fields
    converters = [
        (index, each, convert)
        for index, each in enumerate(field.get_col(model._meta.db_table) for field in fields)
        for convert in database.ops.get_db_converters(each) + each.get_db_converters(database)
    ]
    return ", ".join(f'"{each.column}"' for each in fields), [each.attname for each in fields], converters


def _items(count: int) -> str:
    """The planner takes any list for one of 100, and may then read a whole table to find a few rows."""
    if count == 1:
        return "(SELECT %s::jsonb->0 AS item) AS one"
    limit = next((f"LIMIT {size}" for size in (4, 16, 64) if count <= size), "")
    return f"jsonb_array_elements(%s::jsonb) AS item {limit}"


def _sqlite_time(value: datetime) -> str:
    return str(value.astimezone(UTC).replace(tzinfo=None))


# The forms in which Django's fields store these on SQLite.
_SQLITE_ADAPTERS: dict[Kind, Callable[[Any], str]] = {
    "uuid": lambda value: str(value).replace("-", ""),
    "timestamptz": _sqlite_time,
    "jsonb": lambda value: dumps(value).decode(),
}


def _adapted(params: Sequence[Any]) -> Sequence[Any]:
    if is_postgresql():
        return params
    return [
        _sqlite_time(value)
        if isinstance(value, datetime)
        else value.hex
        if isinstance(value, UUID)
        else value
        for value in params
    ]


def _encode(rows: Iterable[Iterable[Any]]) -> str:
    return dumps([tuple(row) for row in rows]).decode()
