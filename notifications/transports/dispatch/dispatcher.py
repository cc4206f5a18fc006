"""Runs outbound work so that a slow provider holds up nobody else.

Each provider and each webhook is a destination with threads of its own. The task's thread does all the
database work: it claims what is due, hands the calls to those threads, and records outcomes as they come in.
"""

import logging
import threading
import time
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from django.conf import settings
from django.utils import timezone

from core.db.transactions import OUTAGES
from notifications.transports import metrics
from notifications.transports.base import Retry, TransportError

logger = logging.getLogger(__name__)

T = TypeVar("T")

_BATCH = 100
_POLL_INTERVAL = 0.2
_GATHER = 0.02  # outcomes that arrive this close together share a transaction
# A call that has waited this long for a thread is handed back, so that what is sent was checked just before.
_FRESH_FOR = 1.0
_PAUSE_AFTER_FAULT = 5


@dataclass
class Call(Generic[T]):
    """One request to a provider. `subject` is the queue's own record of what it is for."""

    transport: str
    send: Callable[[], object]
    subject: T
    attempted: bool = False
    error: TransportError | None = None
    seconds: float = 0


class Queue(Protocol):
    """A module that keeps outbound work in a table."""

    def due_destinations(self) -> list[str]: ...

    def claim(self, destination: str, limit: int) -> list[list[Call[Any]]] | None:
        """Leases due work, or gives None. The calls of one inner list are made in order, until one fails."""

    def renew(self, calls: Sequence[Call[Any]]) -> None: ...

    def record(self, calls: Sequence[Call[Any]]) -> None: ...


class _Job(NamedTuple):
    queue: Queue
    destination: str
    calls: list[Call[Any]]


def lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.BELFRY_OUTBOUND_LEASE)


class Dispatcher:
    def __init__(self, queues: Sequence[Queue], stop: threading.Event) -> None:
        self._queues = queues
        self._stop = stop
        self._pools: dict[tuple[Queue, str], ThreadPoolExecutor] = {}
        self._running: dict[Future[None], _Job] = {}
        self._paused_until: dict[tuple[Queue, str], float] = {}
        self._renewed_at = time.monotonic()

    def run(self) -> None:
        """Returns when nothing is due and no call is under way."""
        try:
            while (claimed := not self._stop.is_set() and self._claim()) or self._running:
                if wait(self._running, 0 if claimed else _POLL_INTERVAL, FIRST_COMPLETED).done:
                    wait(self._running, _GATHER)
                    self._record()
                self._renew()
        finally:
            for pool in self._pools.values():
                pool.shutdown(wait=False, cancel_futures=True)

    def _claim(self) -> bool:
        """Whether any destination took up work, if only to skip or postpone it."""
        load = Counter((job.queue, job.destination) for job in self._running.values())
        claimed = False
        for queue in self._queues:
            for destination in queue.due_destinations():
                has_room = load[queue, destination] < 2 * settings.BELFRY_OUTBOUND_THREADS
                if has_room and self._paused_until.get((queue, destination), 0) <= time.monotonic():
                    claimed |= self._fill(queue, destination)
        return claimed

    def _fill(self, queue: Queue, destination: str) -> bool:
        try:
            jobs = queue.claim(destination, _BATCH)
        except OUTAGES:
            raise
        except Exception:
            logger.exception("Outbound work for %s could not be prepared.", destination)
            self._paused_until[queue, destination] = time.monotonic() + _PAUSE_AFTER_FAULT
            return False
        if jobs and (queue, destination) not in self._pools:
            self._pools[queue, destination] = ThreadPoolExecutor(settings.BELFRY_OUTBOUND_THREADS, "outbound")
        for calls in jobs or ():
            future = self._pools[queue, destination].submit(_make, calls, time.monotonic() + _FRESH_FOR)
            self._running[future] = _Job(queue, destination, calls)
        return jobs is not None

    def _record(self) -> None:
        finished: defaultdict[Queue, list[Call[Any]]] = defaultdict(list)
        for future in [each for each in self._running if each.done()]:
            job = self._running.pop(future)
            finished[job.queue] += job.calls
        for queue, calls in finished.items():
            queue.record(calls)

    def _renew(self) -> None:
        if time.monotonic() - self._renewed_at < settings.BELFRY_OUTBOUND_LEASE / 3:
            return
        self._renewed_at = time.monotonic()
        for queue in self._queues:
            if mine := [call for job in self._running.values() if job.queue is queue for call in job.calls]:
                queue.renew(mine)


def _make(calls: list[Call[Any]], fresh_until: float) -> None:
    for call in calls:
        started = time.monotonic()
        if started > fresh_until:
            return
        try:
            call.send()
        except TransportError as error:
            call.error = error
        except Exception as error:
            # The error's own text could quote the message or a token, so only its type and place are logged.
            place = "".join(traceback.format_tb(error.__traceback__))
            logger.error("The transport %s raised %s:\n%s", call.transport, type(error).__name__, place)
            call.error = Retry("transport_fault")
        call.attempted, call.seconds = True, time.monotonic() - started
        metrics.calls.labels(call.transport, call.error.outcome if call.error else "sent").inc()
        metrics.call_seconds.labels(call.transport).observe(call.seconds)
        if call.error:
            return
