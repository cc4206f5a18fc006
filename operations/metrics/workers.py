"""Tells the metrics which Celery workers are alive."""

from typing import Any

from celery import signals
from prometheus_client import Gauge

from core.tasks import INBOX_QUEUE, OUTBOUND_QUEUE
from operations.metrics import sharing

running = Gauge("belfry_workers", "Celery workers that are running", ["queue"], multiprocess_mode="livesum")


def watch() -> None:
    for queue in (INBOX_QUEUE, OUTBOUND_QUEUE):
        running.labels(queue)
    signals.worker_init.connect(_started)
    if sharing.is_on():
        # Celery's processes end without running `atexit`.
        signals.worker_process_shutdown.connect(sharing.leave)
        signals.worker_shutdown.connect(sharing.leave)


def _started(sender: Any, **extra: Any) -> None:
    for queue in (INBOX_QUEUE, OUTBOUND_QUEUE):
        if sender.hostname.startswith(queue):
            running.labels(queue).set(1)
