"""Cursor paging: a page is "the rows after this one", which costs the same at any depth."""

import base64
import functools
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

from django.core.exceptions import EmptyResultSet, ValidationError
from django.db.models import Model, QuerySet
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from core.api.fields import Query
from core.db import prepared, sql
from core.db.batches import beyond
from core.errors import Invalid
from core.text import jsontext

M = TypeVar("M", bound=Model)

DEFAULT_LIMIT = 50
MAX_LIMIT = 100


class Addressed(Protocol):
    """A request, or a frequent call."""

    @property
    def build_absolute_uri(self) -> Callable[[], str]: ...


class LimitQuery(Query):
    limit = serializers.IntegerField(min_value=1, default=DEFAULT_LIMIT, help_text=f"Up to {MAX_LIMIT}.")

    def validate_limit(self, limit: int) -> int:
        return min(limit, MAX_LIMIT)


class PageQuery(LimitQuery):
    cursor = serializers.CharField(required=False, help_text="From the `next` of the page before.")


def page(
    rows: QuerySet[M] | list[QuerySet[M]], *, order: Sequence[str], limit: int, cursor: str | None
) -> tuple[list[M], str | None]:
    """Returns one page, and the cursor of the next. `order` names model fields that together are unique.

    A list holds querysets that share no row. The database merges them, and reads each from its own index.
    """
    parts = [_after(part, order, cursor) if cursor else part for part in _parts(rows)]
    return _cut(list(_merged(parts, order)[: limit + 1]), order, limit)


def prepared_page(
    build: Callable[..., QuerySet[M] | list[QuerySet[M]]],
    *arguments: Any,
    order: Sequence[str],
    limit: int,
    cursor: str | None,
) -> tuple[list[M], str | None]:
    """Returns a page of `build(*arguments)`. The first, which most calls ask for, is a prepared query."""
    if cursor:
        return page(build(*arguments), order=order, limit=limit, cursor=cursor)
    return _cut(prepared.fetch(_ordered, build, tuple(order), *arguments, limit=limit + 1), order, limit)


def respond(
    request: Request, rows: QuerySet[M], describe: Callable[[M], object], *, order: Sequence[str]
) -> Response:
    """Answers a call that lists rows, with the page that its `limit` and `cursor` ask for."""
    query = PageQuery.parse(request.query_params)
    found, cursor = page(rows, order=order, limit=query["limit"], cursor=query.get("cursor"))
    return Response({"results": [describe(row) for row in found], "next": next_url(request, cursor)})


def next_url(request: Addressed, cursor: str | None) -> str | None:
    return replace_query_param(request.build_absolute_uri(), "cursor", cursor) if cursor else None


@functools.cache
def page_of(item: type[serializers.Serializer[Any]], **extra: Any) -> Any:
    """Describes a list's answer in the OpenAPI file."""
    fields = {"results": item(many=True), "next": serializers.URLField(allow_null=True), **extra}
    return inline_serializer(f"{item.__name__.removesuffix('Serializer')}Page", fields)


def _ordered(
    build: Callable[..., QuerySet[M] | list[QuerySet[M]]], order: Sequence[str], *arguments: Any
) -> QuerySet[M]:
    return _merged(_parts(build(*arguments)), order)


def _parts(rows: QuerySet[M] | list[QuerySet[M]]) -> list[QuerySet[M]]:
    return rows if isinstance(rows, list) else [rows]


def _merged(parts: list[QuerySet[M]], order: Sequence[str]) -> QuerySet[M]:
    """PostgreSQL merges only parts that are ordered. SQLite allows no such order, and needs none."""
    first, *others = [part.order_by(*order) for part in parts] if sql.is_postgresql() else parts
    return (first.union(*others, all=True) if others else first).order_by(*order)


def _cut(found: list[M], order: Sequence[str], limit: int) -> tuple[list[M], str | None]:
    """A row beyond the limit shows that there is another page."""
    if len(found) <= limit:
        return found, None
    position = jsontext.dumps([getattr(found[limit - 1], name.removeprefix("-")) for name in order])
    return found[:limit], base64.urlsafe_b64encode(position).decode().rstrip("=")


def _after(rows: QuerySet[M], order: Sequence[str], cursor: str) -> QuerySet[M]:
    try:
        values = jsontext.loads(base64.urlsafe_b64decode(cursor + "=="))
        rows = rows.filter(beyond(order, values))
        rows.query.sql_with_params()  # Some values fail only when they are converted for the database.
        return rows
    except EmptyResultSet:
        return rows
    except (Invalid, ValidationError, ValueError, TypeError, LookupError, OverflowError):
        raise Invalid.field("cursor", "This is not a cursor of this list. Follow a page's `next`.") from None
