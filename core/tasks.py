"""The Celery app, and how to wake a task.

Work is a database row. A task takes no arguments and only looks for rows that are due, so it can be
lost or run twice. Give each one a sweep in `core.schedule`, for the wake-ups that the broker loses.
"""

import atexit
import logging
import os
import threading
from functools import partial
from typing import Any

from celery import Celery, signals
from django.db import close_old_connections, transaction

from core import redis

logger = logging.getLogger(__name__)

INBOX_QUEUE = "inbox"
OUTBOUND_QUEUE = "outbound"  # for whatever waits on an outside provider

# Without Celery's Django fix-up, which would rebuild the connection pool around every task.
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
        self._wanted: dict[tuple[str, int], Any] = {}
        self._changed = threading.Condition()
        self._busy = False
        threading.Thread(target=self._run, name="waker", daemon=True).start()

    def wake(self, task: Any, priority: int) -> None:
        with self._changed:
            self._wanted[task.name, priority] = task
            self._changed.notify_all()

    def flush(self, timeout: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._wanted and not self._busy, timeout)

    def _run(self) -> None:
        while True:
            with self._changed:
                self._busy = False
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._wanted)
                wanted, self._wanted, self._busy = self._wanted, {}, True
            try:
                for (_, priority), task in sorted(wanted.items(), key=lambda each: each[0][1]):
                    task.apply_async(priority=priority)
            except Exception as error:
                redis.errors.labels("broker").inc()
                logger.debug("Waking a task failed: %r", error)


_wakers: dict[int, _Waker] = {}  # by process, because a thread does not survive a fork
_starting = threading.Lock()


def wake(task: Any, *, priority: int = 0) -> None:
    """Queues the task after the current transaction commits. Priority 0 is the highest, and 3 the lowest.

    It never blocks and never fails. Calls that come faster than the broker takes them count once.
    """
    transaction.on_commit(partial(_wake_now, task, priority), robust=True)


def _wake_now(task: Any, priority: int) -> None:
    pid = os.getpid()
    with _starting:
        if pid not in _wakers:
            _wakers[pid] = _Waker()
    _wakers[pid].wake(task, priority)


@atexit.register
def _flush() -> None:
    if waker := _wakers.get(os.getpid()):
        waker.flush(timeout=2)
