import multiprocessing
import os
import signal
import threading
from multiprocessing.connection import wait
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from config.celery import app
from core import commands, schedule
from core.db import patience
from core.tasks import INBOX_QUEUE, OUTBOUND_QUEUE

_STOP_TIMEOUT = 20


class Command(commands.Command):
    help = "Runs Celery workers for all queues, and the schedule. Several may run at once."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--concurrency", type=int, default=2, help="Processes for the inbox queue.")

    def handle(self, *, concurrency: int, **options: Any) -> None:
        if settings.BELFRY_EMBEDDED:
            raise CommandError(
                "In the embedded mode `serve` runs the tasks. Set DATABASE_URL and REDIS_URL for workers."
            )
        patience.give_up_after(settings.BELFRY_WORKER_DATABASE_TIMEOUT)
        app.loader.import_default_modules()
        # Each queue has a worker of its own, so that a slow provider can never take the inbox's processes.
        fork = multiprocessing.get_context("fork")
        children = [
            fork.Process(target=_work, args=(INBOX_QUEUE, "prefork", concurrency), name=INBOX_QUEUE),
            fork.Process(target=_work, args=(OUTBOUND_QUEUE, "solo", 1), name=OUTBOUND_QUEUE),
        ]
        for child in children:
            child.start()
        stop = threading.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: stop.set())
        schedule.start(stop)
        self.stdout.write("The worker is running.")
        self.stdout.flush()
        while not stop.is_set() and not wait([child.sentinel for child in children], timeout=0.2):
            pass
        for child in children:
            child.terminate()
        for child in children:
            child.join(_STOP_TIMEOUT)
            child.kill()
        if not stop.is_set():
            raise CommandError("A Celery worker has exited, so this process does too, to be started again.")


def _work(queue: str, pool: str, concurrency: int) -> None:
    threading.Thread(target=_die_with_parent, daemon=True).start()
    app.Worker(
        hostname=f"{queue}.{os.getpid()}@%h",
        queues=[queue],
        pool=pool,
        concurrency=concurrency,
        quiet=True,
        loglevel="WARNING",
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
