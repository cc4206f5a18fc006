"""Frequent querysets, which are built and turned into SQL only once.

Django takes several times as long to write a query as the database takes to answer it. This keeps the SQL
of a function that returns a queryset, so the rules in that function need no second copy in SQL:

    def _unread(user):
        return Notification.objects.filter(user=user, read_at=None).select_related("content")

    notifications = prepared.fetch(_unread, user, limit=50)

The function is called with a stand-in for each model instance, id, text or `sql.among` list. So it may pass
those to the ORM, but must not look into them, nor read the clock or a setting. It gets None, flags, numbers
and tuples as they are, and each combination of those has SQL of its own.
"""

import functools
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL

from core.db import sql

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class _Variable:
    """An argument that the function does not see. This is its SQL, with a `%s` for each of its values."""

    sql: str


@dataclass(frozen=True)
class _Slot:
    """A parameter that each call fills in with one of its values."""

    index: int


class _Part(NamedTuple):
    """The columns of one model in a row. The first part is the queryset's own model."""

    layout: sql.Layout
    columns: slice
    key: int  # the column of its primary key, which is NULL if an outer join found nothing
    parent: int
    relation: Any


class _Statement(NamedTuple):
    sql: str
    params: Sequence[Any]
    parts: list[_Part]
    annotations: list[tuple[str, int, Any, list[Any]]]  # name, column, expression and converters


def fetch(build: Callable[..., QuerySet[M]], *arguments: Any, limit: int | None = None) -> list[M]:
    """Returns what `list(build(*arguments)[:limit])` would, with its `select_related` and annotations."""
    database = connections[DEFAULT_DB_ALIAS]
    signature, values = _split(arguments)
    statement = _statement(build, signature, database.vendor)
    params = _filled(statement.params, values)
    if limit is None:
        rows = sql.fetch(statement.sql, params)
    else:
        # With the limit as a parameter, PostgreSQL would expect a long read, and plan for every call.
        rows = sql.fetch(f"{statement.sql} LIMIT {limit:d}", params)
    return [_load(statement, row, database) for row in rows]


def tuples(build: Callable[..., QuerySet[Any, Any]], *arguments: Any) -> list[tuple[Any, ...]]:
    """Runs a function that returns a `values_list` of texts and numbers, which need no converting."""
    signature, values = _split(arguments)
    text, params = _plain_statement(build, signature, connections[DEFAULT_DB_ALIAS].vendor)
    return sql.fetch(text, _filled(params, values))


def _split(arguments: Sequence[Any]) -> tuple[tuple[Hashable, ...], list[Any]]:
    """Returns what decides the text of the SQL, and the values that do not."""
    signature: list[Hashable] = []
    values: list[Any] = []
    for argument in arguments:
        if isinstance(argument, RawSQL):
            signature.append(_Variable(argument.sql))
            values += argument.params
        elif isinstance(argument, Model | UUID | str):
            signature.append(_Variable("%s"))
            values.append(argument.pk if isinstance(argument, Model) else argument)
        else:
            signature.append(argument)
    return tuple(signature), values


def _filled(params: Sequence[Any], values: Sequence[Any]) -> list[Any]:
    return [values[param.index] if type(param) is _Slot else param for param in params]


def _stand_ins(signature: Sequence[Hashable]) -> Iterator[Any]:
    used = 0
    for argument in signature:
        if isinstance(argument, _Variable):
            count = argument.sql.count("%s")
            yield RawSQL(argument.sql, [_Slot(used + offset) for offset in range(count)])
            used += count
        else:
            yield argument


@functools.lru_cache(maxsize=256)
def _plain_statement(build: Any, signature: tuple[Hashable, ...], vendor: str) -> tuple[str, Sequence[Any]]:
    return build(*_stand_ins(signature)).query.sql_with_params()


@functools.lru_cache(maxsize=256)
def _statement(build: Any, signature: tuple[Hashable, ...], vendor: str) -> _Statement:
    rows, database = build(*_stand_ins(signature)), connections[DEFAULT_DB_ALIAS]
    names: list[str] = []
    parts: list[_Part] = []

    def add(model: Any, path: str, related: Mapping[str, Any], parent: int, relation: Any) -> None:
        layout, start, index = sql.layout_of(model, vendor), len(names), len(parts)
        names.extend(path + attribute for attribute in layout.attributes)
        key = start + layout.attributes.index(model._meta.pk.attname)
        parts.append(_Part(layout, slice(start, len(names)), key, parent, relation))
        for name, further in related.items():
            field = model._meta.get_field(name)
            add(field.related_model, f"{path}{name}__", further, index, field)

    add(rows.model, "", rows.query.select_related or {}, 0, None)
    annotations = [
        (name, column, expression, sql.converters_of(expression, database))
        for column, (name, expression) in enumerate(rows.query.annotation_select.items(), len(names))
    ]
    text, params = rows.values_list(*names, *rows.query.annotation_select).query.sql_with_params()
    return _Statement(text, params, parts, annotations)


def _load(statement: _Statement, row: Sequence[Any], database: Any) -> Any:
    loaded: list[Any] = []
    for layout, columns, key, parent, relation in statement.parts:
        loaded.append(instance := None if row[key] is None else layout.load(row[columns], database))
        if relation and loaded[parent] is not None:
            relation.set_cached_value(loaded[parent], instance)
    for name, column, expression, converters in statement.annotations:
        value = row[column]
        for convert in converters:
            value = convert(value, expression, database)
        setattr(loaded[0], name, value)
    return loaded[0]
