"""Many callers' work in one transaction, where no caller's failure or wait becomes another's."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from psycopg.errors import LockNotAvailable

from core.background.isolation import each_outcome
from core.db import sql
from core.db.transactions import OUTAGES, atomic

T = TypeVar("T")
R = TypeVar("R")

# It gives a result or an error for each item, and changes nothing for an item that gets an error.
Service = Callable[[Sequence[T]], Sequence[R | Exception]]

_LEAST_PATIENCE = 0.001


class LockedError(Exception):
    """The item needs something that another transaction holds. It has changed nothing, and may try again."""


def run(service: Service[T, R], items: Sequence[T], *, patience: float | None) -> list[R | Exception]:
    """Commits the items together. If that fails, it tries each half, until the item at fault is alone.

    `patience` is the longest wait for a lock, in seconds. None is for a service that only reads, and so
    needs no transaction.
    """

    def attempt(part: Sequence[T]) -> Sequence[R | Exception]:
        nonlocal patience
        try:
            return service(part) if patience is None else _commit(service, part, patience)
        except Exception as error:
            if not isinstance(error.__cause__, LockNotAvailable):
                raise
            if patience is not None:
                patience = _LEAST_PATIENCE  # The others have waited for this lock once already.
            raise LockedError from None

    outcomes: list[R | Exception] = []
    try:
        for outcome in each_outcome(attempt, items):
            outcomes.append(outcome)
    except OUTAGES as error:
        outcomes += [error] * (len(items) - len(outcomes))
    return outcomes


def run_alone(service: Service[T, R], item: T) -> R:
    """Returns one item's result, or raises its error. It starts no transaction."""
    [outcome] = service([item])
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


@atomic
def _commit(service: Service[T, R], items: Sequence[T], patience: float) -> Sequence[R | Exception]:
    if sql.is_postgresql():
        sql.defer("SELECT set_config('lock_timeout', %s, true)", [f"{patience * 1000:.0f}"])
    return service(items)
