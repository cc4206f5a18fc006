"""Keeps blocking work off the event loop, on threads that are bounded and do not wait for one another."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, ParamSpec, TypeVar

from django.db import OperationalError

from core.db import timeouts
from core.db.transactions import OUTAGES, borrowed_connection

logger = logging.getLogger(__name__)

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T")

_running: set[asyncio.Task[Any]] = set()  # The loop holds tasks only weakly.


class Threads:
    def __init__(self, name: str, count: int) -> None:
        self._pool = ThreadPoolExecutor(count, thread_name_prefix=name)

    def run(self, function: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> Awaitable[R]:
        return asyncio.get_running_loop().run_in_executor(self._pool, partial(function, *args, **kwargs))

    def query(self, function: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> Awaitable[R]:
        """Runs work that uses the database."""
        return self.run(_with_connection, partial(function, *args, **kwargs), time.monotonic())


class Parser:
    """Keeps large frames off the event loop. Each socket has one waiting at most, so they take turns."""

    SMALL = 4096  # characters

    def __init__(self) -> None:
        self._thread = Threads("parser", 1)

    async def read(self, size: int, parse: Callable[[T], R], given: T) -> R:
        return parse(given) if size <= self.SMALL else await self._thread.run(parse, given)


def spawn(work: Coroutine[Any, Any, R]) -> asyncio.Task[R]:
    task = asyncio.get_running_loop().create_task(work)
    _running.add(task)
    task.add_done_callback(_running.discard)
    return task


def log_failure(doing: str, error: Exception) -> None:
    if isinstance(error, OUTAGES):
        logger.warning("The database failed while %s: %s", doing, error)
    else:
        logger.error("A fault while %s.", doing, exc_info=error)


async def repeat(doing: str, step: Callable[[], Awaitable[object]], *, pause: float) -> None:
    """Repeats a step for as long as the process lives, whatever the step raises."""
    while True:
        try:
            await step()
        except Exception as error:
            log_failure(doing, error)
            await asyncio.sleep(0.5)
        await asyncio.sleep(pause)


def _with_connection(work: Callable[[], R], queued_at: float) -> R:
    if timeouts.gave_up_since(queued_at):
        raise OperationalError("PostgreSQL did not answer the work ahead of this")
    with borrowed_connection():
        return work()
