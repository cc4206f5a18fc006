"""Celery's workers: processes in production, and threads of the one process when embedded."""

import threading
from typing import Any

from django.apps import apps

from core.background import schedule
from core.background.tasks import INBOX_QUEUE, OUTBOUND_QUEUE, app

_START_TIMEOUT = 30

app.autodiscover_tasks(lambda: [config.name for config in apps.get_app_configs()])


def worker_options(queue: str, *, hostname: str) -> dict[str, Any]:
    """Returns the options of a worker that runs one task at a time.

    Workers share only the database, so they do not talk to each other.
    """
    return {
        "hostname": hostname,
        "queues": [queue],
        "pool": "solo",
        "concurrency": 1,
        "without_gossip": True,
        "without_heartbeat": True,
        "without_mingle": True,
    }


def start_embedded_worker() -> None:
    app.loader.import_default_modules()
    for queue in (INBOX_QUEUE, OUTBOUND_QUEUE):
        _start_thread(queue)
    schedule.start(threading.Event())


def _start_thread(queue: str) -> None:
    """Starts a queue's worker on a thread.

    Celery keeps the choice of queues on the app, so each worker must consume before the next is made.
    """
    consuming = threading.Event()
    worker = app.WorkController(
        ready_callback=lambda consumer: consuming.set(), **worker_options(queue, hostname=f"{queue}@embedded")
    )
    threading.Thread(target=worker.start, name=queue, daemon=True).start()
    if not consuming.wait(_START_TIMEOUT):
        raise RuntimeError(f"The worker for the {queue} queue did not start.")
