"""The Celery app, and how to wake a task.

Work is a database row. A task takes no arguments and only looks for rows that are due, so it can be
lost or run twice. `runner` gives each kind of work a task, and a sweep for wake-ups that are lost.
"""

import atexit
import logging
import os
import threading
import time
from typing import Any

from celery import Celery, signals
from django.db import close_old_connections

from core.backends import redis
from core.db.transactions import after_commit

logger = logging.getLogger(__name__)

INBOX_QUEUE = "inbox"
OUTBOUND_QUEUE = "outbound"  # This is for whatever waits on an outside provider.
LOWEST_PRIORITY = 3

# A hop through Celery costs as much as a small send does, so under load one task takes several.
REST = 0.04

# Celery's Django fix-up is left out, since it would rebuild the connection pool around every task.
app = Celery("belfry", fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()


@signals.task_postrun.connect
def _return_connection(task: Any, **extra: Any) -> None:
    if not task.request.is_eager:
        close_old_connections()


class _Waker:
    """Publishes from a thread of its own, because a hung broker would block the request."""

    def __init__(self) -> None:
        self._wanted: dict[tuple[int, str], tuple[Any, float]] = {}  # They are keyed by priority and name.
        self._rests_until: dict[tuple[int, str], float] = {}
        self._changed = threading.Condition()
        self._busy = False
        threading.Thread(target=self._run, name="waker", daemon=True).start()

    def wake(self, task: Any, priority: int, rest: float) -> None:
        with self._changed:
            if (priority, task.name) not in self._wanted:
                self._wanted[priority, task.name] = task, rest
                self._changed.notify_all()

    def flush(self, timeout: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._wanted and not self._busy, timeout)

    def _run(self) -> None:
        while True:
            task, priority = self._next()
            try:
                task.apply_async(priority=priority)
            except Exception as error:
                redis.errors.labels("broker").inc()
                logger.debug("Waking a task failed: %r", error)

    def _next(self) -> tuple[Any, int]:
        with self._changed:
            self._busy = False
            self._changed.notify_all()
            while True:
                now = time.monotonic()
                waits = {key: self._rests_until.get(key, now) - now for key in self._wanted}
                if key := min((key for key, wait in waits.items() if wait <= 0), default=None):
                    task, rest = self._wanted.pop(key)
                    self._rests_until[key], self._busy = now + rest, True
                    return task, key[0]
                self._changed.wait(min(waits.values(), default=None))


_wakers: dict[int, _Waker] = {}  # They are kept by process, because a thread does not survive a fork.
_starting = threading.Lock()


def wake(task: Any, *, priority: int = 0, rest: float = REST) -> None:
    """Queues the task after the current transaction commits. Priority 0 is the highest, and 3 the lowest.

    It never blocks and never fails. Calls in the `rest` seconds after a wake-up become one, at their end.
    """
    after_commit(_wake_now, task, priority, rest)


def _wake_now(task: Any, priority: int, rest: float) -> None:
    pid = os.getpid()
    with _starting:
        if pid not in _wakers:
            _wakers[pid] = _Waker()
    _wakers[pid].wake(task, priority, rest)


@atexit.register
def _flush() -> None:
    if waker := _wakers.get(os.getpid()):
        waker.flush(timeout=2)
