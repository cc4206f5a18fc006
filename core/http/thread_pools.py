"""Slow work has threads of its own, so that it never takes those that answer everybody else.

A request that is about to do something slow calls `move_to`. That frees its place among the HTTP threads,
and it waits for one in the pool for that kind of work. It stays there until it is answered.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from django.conf import settings
from django.db import close_old_connections, connection

from core.errors import Busy
from core.throttling import limits


class Pool:
    """Callers take turns, so that one with many requests in the queue does not keep the others waiting."""

    def __init__(self, name: str, *, size_setting: str = "BELFRY_SLOW_THREADS") -> None:
        self.name, self._size_setting = name, size_setting
        self._lock = threading.Lock()
        self._working = 0
        # They are kept by caller, in the order of their turns.
        self._waiting: dict[str, deque[threading.Event]] = {}

    @property
    def size(self) -> int:
        return getattr(settings, self._size_setting)

    def ask(self, caller: str, *, is_inside: bool) -> threading.Event:
        """Returns an event that is set when the caller has a place.

        A caller who is inside already is never refused.
        """
        turn = threading.Event()
        with self._lock:
            if self._working < self.size:
                self._working += 1
                turn.set()
            elif is_inside or self._has_capacity_for(caller):
                self._waiting.setdefault(caller, deque()).append(turn)
            else:
                raise self.refusal()
        return turn

    def withdraw(self, caller: str, turn: threading.Event) -> bool:
        """Leaves the queue. It returns False if the caller's turn came first."""
        with self._lock:
            if turn.is_set():
                return False
            self._waiting[caller].remove(turn)
            if not self._waiting[caller]:
                del self._waiting[caller]
            return True

    def leave(self) -> None:
        with self._lock:
            if not self._waiting:
                self._working -= 1
                return
            theirs = self._waiting.pop(caller := next(iter(self._waiting)))
            theirs.popleft().set()
            if theirs:
                self._waiting[caller] = theirs

    def refusal(self) -> Busy:
        limits.hits.labels(self.name).inc()
        return Busy(retry_after=5)

    def _has_capacity_for(self, caller: str) -> bool:
        in_all, own = sum(map(len, self._waiting.values())), len(self._waiting.get(caller, ()))
        return in_all < settings.BELFRY_SLOW_QUEUE and 2 * own < settings.BELFRY_SLOW_QUEUE


POOLS = (
    PASSWORDS := Pool("passwords"),
    MAIL := Pool("mail"),
    UPLOADS := Pool("uploads"),
    LARGE_BODIES := Pool("large_bodies"),
    BULK := Pool("bulk"),
    GUESTS := Pool("guests"),  # Their polls are not slow, but anyone may send them.
    ERASURES := Pool("erasures"),
    # Waiting for another server costs no CPU, so more may do it at once.
    OTHER_SERVERS := Pool("other_servers", size_setting="BELFRY_HTTP_THREADS"),
)


@dataclass
class _Request:
    caller: str
    leave: Callable[[], object]
    pool: Pool | None = None


_current: ContextVar[_Request | None] = ContextVar("slow_request", default=None)


def most_threads() -> int:
    return sum(pool.size + settings.BELFRY_SLOW_QUEUE for pool in POOLS)


@contextmanager
def request(caller: str, *, on_moving: Callable[[], object]) -> Iterator[None]:
    """Wraps one HTTP request, on its thread."""
    token = _current.set(current := _Request(caller, on_moving))
    try:
        yield
    finally:
        _current.reset(token)
        if current.pool:
            current.leave()


def move_to(pool: Pool) -> None:
    """Raises Busy if the queue is full, or too slow. Calling it again gives others in that pool a turn.

    It does nothing outside a request, or inside a transaction, whose locks must not wait in a queue.
    """
    current = _current.get()
    if current is None or connection.in_atomic_block:
        return
    turn = pool.ask(current.caller, is_inside=current.pool is pool)
    current.leave()
    current.pool, current.leave = None, _nothing
    close_old_connections()
    if not turn.wait(settings.BELFRY_SLOW_WAIT) and pool.withdraw(current.caller, turn):
        raise pool.refusal()
    current.pool, current.leave = pool, pool.leave


def _nothing() -> None:
    pass
