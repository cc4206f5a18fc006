"""Lists in which each item succeeds or fails alone. A failed item's place holds its Problem."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from core.errors import Problem

T = TypeVar("T")
R = TypeVar("R")


def try_each(step: Callable[[T], R], items: Sequence[T | Problem]) -> list[R | Problem]:
    """Takes each item that has not failed through a step, which may raise a Problem for it."""
    outcomes: list[R | Problem] = []
    for item in items:
        try:
            outcomes.append(item if isinstance(item, Problem) else step(item))
        except Problem as problem:
            outcomes.append(problem)
    return outcomes


def try_together(
    step: Callable[[list[T]], Sequence[R | Problem]], items: Sequence[T | Problem]
) -> list[R | Problem]:
    """Takes the items that have not failed through a step together. It gives an outcome for each."""
    good = [item for item in items if not isinstance(item, Problem)]
    outcomes = iter(step(good) if good else ())
    return [item if isinstance(item, Problem) else next(outcomes) for item in items]
