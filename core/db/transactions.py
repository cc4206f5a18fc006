"""Transactions that survive a deadlock, and connections that outlive neither their job nor a fork."""

import functools
import os
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ParamSpec, TypeVar

from django.db import (
    InterfaceError,
    OperationalError,
    close_old_connections,
    connection,
    connections,
    transaction,
)
from psycopg.errors import DeadlockDetected

from core.db import sql

P = ParamSpec("P")
R = TypeVar("R")

OUTAGES = (OperationalError, InterfaceError)

_ATTEMPTS = 5


def atomic(function: Callable[P, R]) -> Callable[P, R]:
    """Works like `transaction.atomic`, and runs the function again after a deadlock.

    Only the outermost transaction can do that.
    """

    @functools.wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        attempts_left = 1 if connection.in_atomic_block else _ATTEMPTS
        while True:
            try:
                with transaction.atomic():
                    return function(*args, **kwargs)
            except OperationalError as error:
                attempts_left -= 1
                if not attempts_left or not isinstance(error.__cause__, DeadlockDetected):
                    raise
                time.sleep(random.uniform(0, 0.05))

    return run


def after_commit(function: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs) -> None:
    """Calls a function after the commit.

    A failure is logged, and affects neither the caller nor later callbacks, because the change is stored.
    """

    def run() -> None:  # A `partial` has no name, which Django needs to log a failure.
        function(*args, **kwargs)

    transaction.on_commit(run, robust=True)  # noqa: TID251


@contextmanager
def snapshot(*, in_index_order: bool = False) -> Iterator[None]:
    """Makes reads see one moment. It holds up no writer, where `atomic` would take SQLite's write lock.

    PostgreSQL keeps one plan of a prepared query for all callers, and may choose to sort because most of them
    have few rows. `in_index_order` forbids that, so a caller with a long list still reads only one page.
    """
    if connection.in_atomic_block:
        yield
        return
    if sql.is_postgresql():
        no_sorting = "; SET LOCAL enable_sort = off" if in_index_order else ""
        sql.execute(f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY{no_sorting}")
    else:
        sql.execute("BEGIN DEFERRED")
    try:
        yield
    finally:
        sql.execute("ROLLBACK")


@contextmanager
def borrowed_connection() -> Iterator[None]:
    """Wraps a job on a long-lived thread, and returns its connection to the pool afterwards."""
    try:
        yield
    finally:
        close_old_connections()


def _forget_parents_connections() -> None:
    """Drops the connections that a forked child inherited.

    Closing them would close them for the parent as well.
    """
    for inherited in connections.all(initialized_only=True):
        inherited.connection = None
    getattr(connections["default"], "_connection_pools", {}).clear()


os.register_at_fork(after_in_child=_forget_parents_connections)
