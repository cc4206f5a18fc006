"""Finds the item that makes a batch fail, so that a fault in one user's data harms nobody else."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from core.db.transactions import OUTAGES

T = TypeVar("T")
R = TypeVar("R")


def isolating(run: Callable[[Sequence[T]], Sequence[R]], items: Sequence[T]) -> list[R | Exception]:
    """Returns each item's result, or the error that it raises alone. An outage is raised for them all."""
    try:
        return list(run(items)) if items else []
    except OUTAGES:
        raise
    except Exception as error:
        return narrow_down(run, items, error)


def narrow_down(
    run: Callable[[Sequence[T]], Sequence[R]], items: Sequence[T], error: Exception
) -> list[R | Exception]:
    """Does the same for a batch that has already raised `error`, by running each half of it."""
    if len(items) == 1:
        return [error]
    middle = len(items) // 2
    return isolating(run, items[:middle]) + isolating(run, items[middle:])
