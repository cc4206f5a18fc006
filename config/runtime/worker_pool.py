"""The processes of one `worker` command.

Each runs one Celery worker with the solo pool, or the schedule. Celery's own prefork pool would add a hop
to every task, and its autoscaler counts reserved tasks, which say nothing of a backlog kept in rows.
"""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable
from functools import partial
from multiprocessing.process import BaseProcess
from typing import Any

from celery import signals
from django.conf import settings
from django.db import connection

from config.celery import app, worker_options
from config.runtime import forking
from core.background import schedule
from core.background.tasks import INBOX_QUEUE, OUTBOUND_QUEUE
from notifications.engine import overload
from realtime.events import layer

logger = logging.getLogger(__name__)

_TICK = 0.1
_RESTART_DELAY = 1
_STOP_TIMEOUT = 20
# Without a broker no Celery worker gets ready. The schedule works all the same.
_BROKER_PATIENCE = 10

_fork = forking.context()


class _Child:
    def __init__(self, name: str, run: Callable[[Callable[..., None]], None]) -> None:
        self.name, self._run = name, run
        self._ready = _fork.RawValue("b", 0)  # It has no lock, which a killed child could take with it.
        self._start()

    @property
    def ready(self) -> bool:
        return bool(self._ready.value)

    def revive(self) -> None:
        if not self.process.is_alive() and time.monotonic() > self._started + _RESTART_DELAY:
            logger.error("The %s process exited with %s. Starting another.", self.name, self.process.exitcode)
            self._start()

    def _start(self) -> None:
        self._started = time.monotonic()
        self.process: BaseProcess = _fork.Process(target=self._main, args=(os.getpid(),), name=self.name)
        self.process.start()

    def _main(self, parent: int) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, signal.SIG_DFL)
        threading.Thread(target=_die_with, args=(parent,), daemon=True).start()
        try:
            self._run(self._say_ready)
        finally:
            layer.flush()  # A forked child runs no atexit handlers.

    def _say_ready(self, **details: Any) -> None:
        self._ready.value = 1


class Pool:
    """The pool forks for as long as it runs, so it leaves the database and all work to its children."""

    def __init__(self, *, least: int, most: int) -> None:
        self._least, self._most = least, max(least, most)
        self._backlog = _fork.RawValue("q", 0)
        self._inbox: list[_Child] = []
        self._others: list[_Child] = []
        self._leaving: list[_Child] = []
        self._stopping = False

    def run(self, *, on_ready: Callable[[], None]) -> None:
        """Returns after SIGTERM or SIGINT, once each process has finished its task."""
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, self._stop)
        app.loader.import_default_modules()
        connection.close()
        connection.close_pool()  # type: ignore[attr-defined]
        announce_by: float | None = time.monotonic() + _BROKER_PATIENCE
        try:
            # The outbound queue has its own process, so that a slow provider never takes one of the inbox's.
            self._others.append(_Child(OUTBOUND_QUEUE, partial(_consume, OUTBOUND_QUEUE)))
            self._others.append(_Child("schedule", self._run_schedule))
            self._resize(self._least)
            while not self._stopping:
                children = [*self._inbox, *self._others]
                if announce_by and (all(child.ready for child in children) or time.monotonic() > announce_by):
                    announce_by = None
                    on_ready()
                for child in children:
                    child.revive()
                self._follow_backlog()
                time.sleep(_TICK)
        finally:
            self._end()

    def _stop(self, *details: object) -> None:
        self._stopping = True

    def _follow_backlog(self) -> None:
        """Resizes the pool.

        It shrinks only when the backlog is nearly gone, so that it does not flap at the threshold.
        """
        self._leaving = [child for child in self._leaving if child.process.is_alive()]
        waiting, size = self._backlog.value, len(self._inbox)
        if waiting >= settings.BELFRY_OVERLOAD_WARN and size < self._most:
            logger.warning("Growing to %d inbox processes.", self._most)
            self._resize(self._most)
        elif waiting <= settings.BELFRY_OVERLOAD_WARN // 10 and size > self._least:
            logger.info("Shrinking to %d inbox processes.", self._least)
            self._resize(self._least)

    def _resize(self, size: int) -> None:
        while len(self._inbox) < size:
            self._inbox.append(_Child(INBOX_QUEUE, partial(_consume, INBOX_QUEUE)))
        while len(self._inbox) > size:
            self._leaving.append(self._inbox.pop())
            self._leaving[-1].process.terminate()

    def _end(self) -> None:
        children = [*self._inbox, *self._others]
        for child in children:
            child.process.terminate()
        deadline = time.monotonic() + _STOP_TIMEOUT
        for child in (*children, *self._leaving):
            child.process.join(max(deadline - time.monotonic(), 0))
            child.process.kill()

    def _run_schedule(self, say_ready: Callable[..., None]) -> None:
        """Runs the schedule. The process may be ended at any moment, since its jobs are safe to run twice."""

        def measure() -> None:
            self._backlog.value = overload.backlog(up_to=settings.BELFRY_OVERLOAD_WARN)

        schedule.add_sweep("backlog", measure, every=settings.BELFRY_SEND_SWEEP_INTERVAL)
        threads = schedule.start(threading.Event())
        say_ready()
        for thread in threads:
            thread.join()


def _consume(queue: str, say_ready: Callable[..., None]) -> None:
    signals.worker_ready.connect(say_ready, weak=False)
    options = worker_options(queue, hostname=f"{queue}.{os.getpid()}@%h")
    app.Worker(quiet=True, loglevel="WARNING", **options).start()


def _die_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(5 * _TICK)
    os._exit(1)
