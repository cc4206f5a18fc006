"""Large changes, in transactions short enough to hold up nobody."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeVar

from django.db.models import Model, Q, QuerySet

T = TypeVar("T")
M = TypeVar("M", bound=Model)

# If no index gives the order, each query for keys sorts all the rows. So it fetches many at once.
_KEYS_AT_ONCE = 20_000


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def beyond(order: Sequence[str], values: Sequence[Any]) -> Q:
    """Returns the rows that follow the one with these values. `order` is as for `order_by`."""
    later, tied = Q(), Q()
    for field, value in zip(order, values, strict=True):
        name = field.removeprefix("-")
        later |= tied & Q(**{f"{name}__{'gt' if field == name else 'lt'}": value})
        tied &= Q(**{name: value})
    # The redundant bound on the first field is what lets the database start in mid-index.
    first = order[0].removeprefix("-")
    return later & Q(**{f"{first}__{'gte' if order[0] == first else 'lte'}": values[0]})


def in_batches(
    rows: QuerySet[M, T], order: Sequence[str] = ("pk",), *, size: int = 1000
) -> Iterator[list[T]]:
    """Reads any number of rows in flat memory. `order` ends with the primary key.

    Unlike `iterator()`, it holds no cursor or connection between batches, so rows may change meanwhile.
    """
    ordered = rest = rows.order_by(*order)
    while True:
        keys = list(rest.values_list(*(name.removeprefix("-") for name in order))[:_KEYS_AT_ONCE])
        for batch in batched(keys, size):
            yield list(ordered.filter(pk__in=[key[-1] for key in batch]))
        if len(keys) < _KEYS_AT_ONCE:
            return
        rest = ordered.filter(beyond(order, keys[-1]))


def one_by_one(rows: QuerySet[M, T], order: Sequence[str] = ("pk",), *, size: int = 1000) -> Iterator[T]:
    return chain.from_iterable(in_batches(rows, order, size=size))


def delete_some(rows: QuerySet[Any], *, size: int = 1000) -> int:
    if keys := list(rows.values_list("pk", flat=True)[:size]):
        rows.filter(pk__in=keys).delete()
    return len(keys)


def delete_in_batches(rows: QuerySet[Any], *, size: int = 1000) -> int:
    return sum(iter(lambda: delete_some(rows, size=size), 0))


def update_some(rows: QuerySet[Any], changes: dict[str, Any], *, size: int = 1000) -> int:
    """Updates one batch, and returns its size.

    The changes must take a row out of `rows`, or it is found again.
    """
    if keys := list(rows.values_list("pk", flat=True)[:size]):
        rows.filter(pk__in=keys).update(**changes)
    return len(keys)


def update_in_batches(rows: QuerySet[Any], changes: dict[str, Any], *, size: int = 1000) -> int:
    return sum(iter(lambda: update_some(rows, changes, size=size), 0))
