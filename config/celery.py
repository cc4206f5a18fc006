"""Celery's workers: processes in production, and threads of the one process when embedded."""

import threading

from django.apps import apps

from core import schedule
from core.tasks import INBOX_QUEUE, OUTBOUND_QUEUE, app

app.autodiscover_tasks(lambda: [config.name for config in apps.get_app_configs()])


def start_embedded_worker() -> None:
    app.loader.import_default_modules()
    for queue in (INBOX_QUEUE, OUTBOUND_QUEUE):
        worker = app.WorkController(  # type: ignore[attr-defined]
            hostname=f"{queue}@embedded",
            queues=[queue],
            pool="solo",
            concurrency=1,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )
        threading.Thread(target=worker.start, name=queue, daemon=True).start()
    schedule.start(threading.Event())
