"""Calls of one kind that arrive while a transaction is committing share the next one."""

import time
from collections import Counter
from collections.abc import Awaitable, Callable, Hashable, Sequence
from itertools import dropwhile
from typing import Generic, Protocol, TypeVar

from django.conf import settings
from django.db import OperationalError

from core.db import timeouts
from core.db.group_commit import LockedError
from core.errors import Busy
from core.throttling import limits
from realtime.gateway.batcher import Batcher
from realtime.gateway.threads import Threads

T = TypeVar("T")
R = TypeVar("R")
T_contra = TypeVar("T_contra", contravariant=True)
R_co = TypeVar("R_co", covariant=True)

MAX_WAITING = 2000
_BATCH_WEIGHT = 256
# Seconds for which a batch waits for a lock. That is long enough for another server's batch to commit.
_PATIENCE = 0.025
# Calls that have been set aside wait longer, and then let other such calls have the thread.
_PATIENCE_ASIDE = 0.1


class Run(Protocol[T_contra, R_co]):
    def __call__(self, items: Sequence[T_contra], /, *, patience: float) -> Sequence[R_co | Exception]: ...


class CallQueue(Generic[T, R]):
    """`run` is usually `partial(group_commit.run, service)`.

    A call that meets a lock is set aside, to wait on other threads. So are later calls about the same
    subject, until the lock is gone.
    """

    def __init__(
        self,
        run: Run[T, R],
        *,
        threads: Threads,
        aside_threads: Threads,
        weigh: Callable[[T], int] = lambda item: 1,
        parallel: int = 1,
    ) -> None:
        self._run, self._weigh, self._aside_threads = run, weigh, aside_threads
        self._main = self._batcher(threads, _PATIENCE, parallel)
        self._aside: dict[Hashable, Batcher[tuple[T, float], R]] = {}
        self._waiting_aside: Counter[Hashable] = Counter()
        self._waiting = 0

    async def submit(self, item: T, *, subject: Hashable) -> R:
        """Returns after the commit. Raises the item's error, one of OUTAGES, or Busy."""
        if subject not in self._aside:
            if self._waiting >= MAX_WAITING:
                raise _busy()
            self._waiting += 1
            try:
                return await self._main.submit((item, time.monotonic()))
            except LockedError:
                pass
            finally:
                self._waiting -= 1
        return await self._wait_aside(item, subject)

    async def _wait_aside(self, item: T, subject: Hashable) -> R:
        if self._waiting_aside.total() >= MAX_WAITING:
            raise _busy()
        if subject not in self._aside:
            self._aside[subject] = self._batcher(self._aside_threads, _PATIENCE_ASIDE, 1)
        self._waiting_aside[subject] += 1
        deadline = time.monotonic() + settings.BELFRY_DATABASE_TIMEOUT
        try:
            while time.monotonic() < deadline:
                try:
                    return await self._aside[subject].submit((item, time.monotonic()))
                except LockedError:
                    continue
            raise OperationalError(f"A lock was not free within {settings.BELFRY_DATABASE_TIMEOUT} s")
        finally:
            self._waiting_aside[subject] -= 1
            if not self._waiting_aside[subject]:
                del self._waiting_aside[subject], self._aside[subject]

    def _batcher(self, threads: Threads, patience: float, parallel: int) -> Batcher[tuple[T, float], R]:
        def run(entries: list[tuple[T, float]]) -> Awaitable[list[R | Exception]]:
            return threads.query(self._run_in_time, entries, patience=patience)

        return Batcher(run, size=_BATCH_WEIGHT, weigh=lambda entry: self._weigh(entry[0]), parallel=parallel)

    def _run_in_time(self, entries: Sequence[tuple[T, float]], *, patience: float) -> list[R | Exception]:
        """Calls that queued behind work which waited in vain are refused, or they would wait as long."""
        items = [item for item, _ in dropwhile(lambda entry: timeouts.gave_up_since(entry[1]), entries)]
        refusal = OperationalError("PostgreSQL did not answer the work ahead of this")
        outcomes = self._run(items, patience=patience) if items else []
        return [*[refusal] * (len(entries) - len(items)), *outcomes]


def _busy() -> Busy:
    limits.hits.labels("waiting_calls").inc()
    return Busy(retry_after=1)
