"""Set-based SQL that runs on both databases."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BooleanField, Model
from django.db.models.base import ModelState
from django.db.models.expressions import RawSQL

from core.db.rows import Kind as Kind
from core.db.rows import Record, Rows, for_postgresql, for_sqlite, kinds_of, sqlite_time

M = TypeVar("M", bound=Model)

_FIELD_KINDS: dict[str, Kind] = {
    "BooleanField": "boolean",
    "CharField": "text",
    "DateTimeField": "timestamptz",
    "JSONField": "jsonb",
    "TextField": "text",
    "UUIDField": "uuid",
    **dict.fromkeys(("SmallIntegerField", "IntegerField", "BigIntegerField"), "bigint"),
    "PositiveSmallIntegerField": "bigint",
}


def is_postgresql() -> bool:
    return _database().vendor == "postgresql"


def is_behind_pooler() -> bool:
    return is_postgresql() and _database().is_behind_pooler()


def table(rows: Iterable[Iterable[Any]], /, **columns: Kind) -> tuple[str, Rows]:
    """Turns rows into a subquery, and the parameter that goes with it.

    source, rows = table([("post:1", 5)], key="text", seq="bigint")
    execute(f"UPDATE room SET seq = new.seq FROM {source} AS new WHERE room.key = new.key", [rows])
    """
    return _subquery(list(zip(*rows, strict=True)) or [()] * len(columns), columns)


def records(rows: Sequence[Record]) -> tuple[str, Rows]:
    """Does what `table` does, for one or more named tuples whose class names the columns and gives their
    types.
    """
    return table(rows, **kinds_of(type(rows[0])))


def names(record: type[Record]) -> str:
    """Returns the columns of `records`, for an INSERT."""
    return _quoted(kinds_of(record))


def column(values: Iterable[Any], kind: Kind = "text") -> tuple[str, Rows]:
    """Turns values into a subquery for `WHERE x IN …`, and the parameter that goes with it."""
    return _subquery([list(values)], {"value": kind})


def among(values: Iterable[Any], kind: Kind = "text") -> RawSQL:
    """Makes an expression for the ORM's `__in`, with one parameter however many values there are."""
    source, rows = column(values, kind)
    return RawSQL(source[1:-1], list(rows))


def condition(sql: str, params: Sequence[Any]) -> RawSQL:
    """Makes a condition for the ORM's `filter`, from SQL that may hold a subquery of `table` or `column`."""
    return RawSQL(sql, _spread(params), output_field=BooleanField())


def for_update(*, skip_locked: bool = False, of: str = "") -> str:
    """Returns the clause that locks rows. SQLite needs none, because its transactions take turns."""
    if not is_postgresql():
        return ""
    return f"FOR NO KEY UPDATE{of and f' OF {of}'}{' SKIP LOCKED' if skip_locked else ''}"


def next_ids(model: type[Model], count: int) -> tuple[str, list[int]]:
    """Returns an expression and its parameters, which give each of up to `count` rows a new id."""
    name = model._meta.db_table
    if is_postgresql():
        return f"nextval((SELECT pg_get_serial_sequence('{name}', 'id')::regclass))", []
    [(last,)] = fetch(
        "UPDATE sqlite_sequence SET seq = seq + %s WHERE name = %s RETURNING seq", [count, name]
    )
    return "%s + row_number() OVER ()", [last - count]


def fetch(sql: str, params: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    if (database := _database()).can_prepare(sql):
        return database.run_prepared(sql, _spread(params)).rows
    with database.cursor() as cursor:
        cursor.execute(sql, _adapted(params))
        return cursor.fetchall()


def execute(sql: str, params: Sequence[Any] = ()) -> int:
    """Returns the number of rows changed."""
    if (database := _database()).can_prepare(sql):
        return database.run_prepared(sql, _spread(params)).changed
    with database.cursor() as cursor:
        cursor.execute(sql, _adapted(params))
        return cursor.rowcount


def defer(sql: str, params: Sequence[Any] = ()) -> None:
    """Runs a statement whose result is not needed.

    In a transaction, it may travel with the next statement or the commit, which then raises its error.
    """
    if (database := _database()).in_atomic_block and database.can_prepare(sql):
        database.defer(sql, _spread(params))
    else:
        execute(sql, params)


def instances(model: type[M], sql: str, params: Sequence[Any] = (), *, joined: str = "") -> list[M]:
    """Loads models from SQL, for frequent lookups where building a queryset costs more than running it.

    The query selects `{columns}`, which stands for the model's own. With `joined`, it also stands for
    those of that relation, as in `select_related`; the query then calls both tables by their own names.
    """
    database = _database()
    own = layout_of(model, database.vendor)
    if not joined:
        return [
            own.load(row, database) for row in fetch(sql.replace("{columns}", _quoted(own.columns)), params)
        ]
    relation: Any = model._meta.get_field(joined)
    other, split = layout_of(relation.related_model, database.vendor), len(own.columns)
    found = []
    for row in fetch(sql.replace("{columns}", f"{own.qualified}, {other.qualified}"), params):
        found.append(instance := own.load(row[:split], database))
        relation.set_cached_value(instance, other.load(row[split:], database))
    return found


def annotated(model: type[M], sql: str, params: Sequence[Any] = ()) -> list[tuple[M, Any]]:
    """Does what `instances` does, for a query that selects one more value after `{columns}`."""
    database = _database()
    own = layout_of(model, database.vendor)
    found = fetch(sql.replace("{columns}", own.qualified), params)
    return [(own.load(row, database), value) for *row, value in found]


def first(model: type[M], sql: str, params: Sequence[Any] = ()) -> M | None:
    return next(iter(instances(model, sql, params)), None)


def insert(instance: Model) -> None:
    """Defers the `save` of a new row that has all its values, including its key. It sends no signal."""
    database, meta = _database(), instance._meta
    values = [
        field.get_db_prep_save(getattr(instance, field.attname), database) for field in meta.concrete_fields
    ]
    columns, places = layout_of(type(instance), database.vendor).columns, ", ".join(["%s"] * len(values))
    defer(f"INSERT INTO {meta.db_table} ({_quoted(columns)}) VALUES ({places})", values)
    instance._state.adding, instance._state.db = False, database.alias


def insert_all(model: type[Model], rows: Sequence[Mapping[str, Any]], **computed: str) -> None:
    """Defers a `bulk_create` of rows that all have the same keys. Other columns share their default.

    A column in `computed` gets the value of that SQL, in which the row is called `new`.
    """
    if not rows:
        return
    given = {name: [row[name] for row in rows] for name in rows[0]}
    kinds, fields = _insertable(model)
    for name, field in fields.items():
        if name not in given and name not in computed and (field.has_default() or not field.null):
            given[name] = [field.get_default()] * len(rows)
    source, cells = _subquery(list(given.values()), {name: kinds[name] for name in given})
    columns, values = _quoted([*given, *computed]), ", ".join(["*", *computed.values()])
    defer(f"INSERT INTO {model._meta.db_table} ({columns}) SELECT {values} FROM {source} AS new", [cells])


class Layout(NamedTuple):
    """A model's columns, and how a row of them becomes an instance."""

    model: Any
    columns: list[str]
    qualified: str
    attributes: list[str]
    converters: list[tuple[int, Any, Any]]

    def load(self, row: Sequence[Any], database: Any) -> Any:
        values = list(row)
        for index, expression, convert in self.converters:
            values[index] = convert(values[index], expression, database)
        # This is how an instance is unpickled. `from_db` gives the same, and takes four times as long.
        instance, state = self.model.__new__(self.model), ModelState()
        state.adding, state.db = False, database.alias
        instance.__dict__.update(zip(self.attributes, values, strict=True), _state=state)
        return instance


@functools.cache
def layout_of(model: type[Model], vendor: str) -> Layout:
    database, fields, name = _database(), model._meta.concrete_fields, model._meta.db_table
    return Layout(
        model=model,
        columns=[str(field.column) for field in fields],
        qualified=", ".join(f'{name}."{field.column}"' for field in fields),
        attributes=[field.attname for field in fields],
        converters=[
            (index, column, convert)
            for index, column in enumerate(field.get_col(name) for field in fields)
            for convert in converters_of(column, database)
        ],
    )


def converters_of(expression: Any, database: Any) -> list[Any]:
    """Returns the functions that turn what the database answers for an expression into Python's value."""
    return [*database.ops.get_db_converters(expression), *expression.get_db_converters(database)]


@functools.cache
def _insertable(model: type[Model]) -> tuple[dict[str, Kind], dict[str, Any]]:
    fields: dict[str, Any] = {
        field.attname: field for field in model._meta.concrete_fields if field is not model._meta.auto_field
    }
    types = {
        name: getattr(value, "target_field", value).get_internal_type() for name, value in fields.items()
    }
    return {name: _FIELD_KINDS[kind] for name, kind in types.items()}, fields


def _database() -> Any:
    return connections[DEFAULT_DB_ALIAS]


def _subquery(columns: Sequence[Sequence[Any]], kinds: Mapping[str, Kind]) -> tuple[str, Rows]:
    return (for_postgresql if is_postgresql() else for_sqlite)(columns, kinds)


def _quoted(columns: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in columns)


def _spread(params: Sequence[Any]) -> list[Any]:
    return [item for value in params for item in (value if type(value) is Rows else (value,))]


def _adapted(params: Sequence[Any]) -> Sequence[Any]:
    if is_postgresql():
        return _spread(params)
    return [
        sqlite_time(value) if isinstance(value, datetime) else value.hex if isinstance(value, UUID) else value
        for value in _spread(params)
    ]
