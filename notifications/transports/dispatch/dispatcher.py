"""Runs outbound work so that a slow provider holds up nobody else.

Each provider and each webhook is a destination with threads of its own. The task's thread does all the
database work and nothing slow: it claims what is due, hands the calls to those threads, renews their leases,
and records outcomes as they come in.
"""

import itertools
import logging
import threading
import time
import traceback
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from datetime import datetime, timedelta
from queue import PriorityQueue
from typing import Any, Generic, Protocol, TypeVar

from django.conf import settings
from django.utils import timezone

from core.db.transactions import OUTAGES
from notifications.transports import metrics
from notifications.transports.base import Retry, TransportError

logger = logging.getLogger(__name__)

T = TypeVar("T")

_BATCH = 100
_POLL_INTERVAL = 0.2
_GATHER = 0.02  # Outcomes that arrive this close together share a transaction.
# A call that has waited this long for a thread is handed back, so that what is sent was checked just before.
_FRESH_FOR = 1.0
_PAUSE_AFTER_FAULT = 5


class Fault(Retry):
    """Code raised an error. Only its type is kept, since its text could quote a message or a token."""

    def __init__(self, reason: str, error: Exception) -> None:
        super().__init__(reason)
        self.error = type(error).__name__
        log_fault(reason, error)


def log_fault(reason: str, error: Exception) -> None:
    frames = "".join(traceback.format_tb(error.__traceback__))
    logger.error("%s (%s):\n%s", type(error).__name__, reason, frames)


class NotAttempted(TransportError):
    """The call ended before it came to its provider."""


@dataclass
class Call(Generic[T]):
    """One request to a provider. `subject` is the queue's own record of what it is for."""

    transport: str
    send: Callable[[], object]
    subject: T
    rank: int = 0  # The lowest gets the next free thread.
    attempted: bool = False
    result: object = None
    error: TransportError | None = None
    seconds: float = 0


class Queue(Protocol):
    """A module that keeps outbound work in a table."""

    def due_destinations(self) -> list[str]: ...

    def claim(self, destination: str, limit: int) -> list[list[Call[Any]]] | None:
        """Leases due work, or gives None. The calls of one inner list are made in order, until one fails."""

    def renew(self, calls: Sequence[Call[Any]]) -> None: ...

    def record(self, calls: Sequence[Call[Any]]) -> None: ...


def lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.BELFRY_OUTBOUND_LEASE)


class _Destination:
    """Holds the calls that are leased for one provider or webhook, and the threads that make them."""

    def __init__(self, queue: Queue, name: str) -> None:
        self.queue, self.name = queue, name
        self.leased: dict[int, list[Call[Any]]] = {}
        self.threads = ThreadPoolExecutor(settings.BELFRY_OUTBOUND_THREADS, "outbound")
        self._waiting: PriorityQueue[tuple[int, int, float]] = PriorityQueue()
        self._numbers = itertools.count()
        self._batch, self._claimed_at = 2 * settings.BELFRY_OUTBOUND_THREADS, time.monotonic()
        self._paused_until = 0.0

    def claim(self) -> list[Future[int]] | None:
        """Returns None if it took up nothing. Each future gives the key in `leased` of calls that ended."""
        now, threads = time.monotonic(), settings.BELFRY_OUTBOUND_THREADS
        if len(self.leased) >= 2 * threads or now < self._paused_until:
            return None
        # It takes about half a second's work, so that the next claim comes soon and finds what is urgent.
        pace = _FRESH_FOR / 2 / max(now - self._claimed_at, _FRESH_FOR / 4)
        self._batch, self._claimed_at = min(max(int(self._batch * pace), threads), _BATCH), now
        try:
            claimed = self.queue.claim(self.name, self._batch)
        except OUTAGES:
            raise
        except Exception:
            logger.exception("Outbound work for %s could not be prepared.", self.name)
            self._paused_until = now + _PAUSE_AFTER_FAULT
            return None
        for calls in claimed or ():
            self.leased[number := next(self._numbers)] = calls
            self._waiting.put((min(call.rank for call in calls), number, time.monotonic() + _FRESH_FOR))
        return None if claimed is None else [self.threads.submit(self._make_most_urgent) for _ in claimed]

    def _make_most_urgent(self) -> int:
        _rank, number, fresh_until = self._waiting.get_nowait()
        for call in self.leased[number]:
            if not self._paused_until <= time.monotonic() <= fresh_until:
                break
            _make(call)
            if isinstance(call.error, Retry) and call.error.after and call.error.for_everybody:
                # This stops the calls that are already leased. The queue stores the rest of the pause.
                self._paused_until = time.monotonic() + min(call.error.after, _FRESH_FOR)
            if call.error:
                break
        return number


class Dispatcher:
    def __init__(self, queues: Sequence[Queue], stop: threading.Event) -> None:
        self._queues, self._stop = queues, stop
        self._destinations: dict[tuple[Queue, str], _Destination] = {}
        self._running: dict[Future[int], _Destination] = {}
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
            for destination in self._destinations.values():
                destination.threads.shutdown(wait=False, cancel_futures=True)

    def _claim(self) -> bool:
        """Returns whether any destination took up work, if only to skip or postpone it."""
        claimed = False
        for key in [(queue, name) for queue in self._queues for name in queue.due_destinations()]:
            if key not in self._destinations:
                self._destinations[key] = _Destination(*key)
            if (futures := self._destinations[key].claim()) is not None:
                self._running |= dict.fromkeys(futures, self._destinations[key])
                claimed = True
            self._renew()
        return claimed

    def _record(self) -> None:
        finished: defaultdict[Queue, list[Call[Any]]] = defaultdict(list)
        for future in [future for future in self._running if future.done()]:
            destination = self._running.pop(future)
            finished[destination.queue] += destination.leased.pop(future.result())
        for queue, calls in finished.items():
            queue.record(calls)

    def _renew(self) -> None:
        if time.monotonic() - self._renewed_at < settings.BELFRY_OUTBOUND_LEASE / 3:
            return
        self._renewed_at = time.monotonic()
        for destination in self._destinations.values():
            if destination.leased:
                destination.queue.renew([call for calls in destination.leased.values() for call in calls])


def _make(call: Call[Any]) -> None:
    started = time.monotonic()
    try:
        call.result = call.send()
    except TransportError as error:
        call.error = error
    except Exception as error:
        call.error = Fault("transport_fault", error)
    if not isinstance(call.error, NotAttempted):
        call.attempted, call.seconds = True, time.monotonic() - started
        metrics.calls.labels(call.transport, call.error.outcome if call.error else "sent").inc()
        metrics.call_seconds.labels(call.transport).observe(call.seconds)
