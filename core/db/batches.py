"""Large changes, in transactions short enough to hold up nobody."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from django.db.models import QuerySet

T = TypeVar("T")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def delete_in_batches(rows: QuerySet[Any], *, size: int = 1000) -> int:
    deleted = 0
    while keys := list(rows.values_list("pk", flat=True)[:size]):
        rows.filter(pk__in=keys).delete()
        deleted += len(keys)
    return deleted
