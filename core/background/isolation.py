"""Finds the item that makes a batch fail, so that a fault in one user's data harms nobody else."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from core.db.transactions import OUTAGES

T = TypeVar("T")
R = TypeVar("R")


def isolating(run: Callable[[Sequence[T]], Sequence[R]], items: Sequence[T]) -> list[R | Exception]:
    """Returns each item's result, or the error that it raises alone. An outage is raised for them all."""
    return list(each_outcome(run, items))


def each_outcome(run: Callable[[Sequence[T]], Sequence[R]], items: Sequence[T]) -> Iterator[R | Exception]:
    """Yields the same as they become known, so that an outage does not hide those before it."""
    try:
        yield from run(items) if items else ()
    except OUTAGES:
        raise
    except Exception as error:
        yield from narrow_down(run, items, error)


def narrow_down(
    run: Callable[[Sequence[T]], Sequence[R]], items: Sequence[T], error: Exception
) -> Iterator[R | Exception]:
    """Does the same for a batch that has already raised `error`, by running each half of it."""
    if len(items) == 1:
        yield error
    else:
        yield from each_outcome(run, items[: len(items) // 2])
        yield from each_outcome(run, items[len(items) // 2 :])
