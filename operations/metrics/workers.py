"""Tells the metrics which Celery workers are alive."""

from typing import Any

from celery import signals
from prometheus_client import Gauge

from core.background.tasks import INBOX_QUEUE, OUTBOUND_QUEUE

running = Gauge("belfry_workers", "Processes that serve each queue", ["queue"], multiprocess_mode="livesum")


def watch() -> None:
    for queue in (INBOX_QUEUE, OUTBOUND_QUEUE):
        running.labels(queue)
    signals.worker_init.connect(_started)


def _started(sender: Any, **extra: Any) -> None:
    for queue in (INBOX_QUEUE, OUTBOUND_QUEUE):
        if sender.hostname.startswith(queue):
            running.labels(queue).set(1)
