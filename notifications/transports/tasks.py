import threading
from typing import Any

from celery import signals

from core.background.tasks import app
from notifications.transports import badges
from notifications.transports.dispatch import waking
from notifications.transports.dispatch.dispatcher import Dispatcher, Queue
from notifications.transports.queue import sending
from notifications.transports.webhooks import sending as webhook_sending

_QUEUES: list[Queue] = [sending, webhook_sending, badges]
_stopping = threading.Event()


@app.task(name=waking.TASK)
def deliver() -> None:
    Dispatcher(_QUEUES, _stopping).run()


def sweep() -> None:
    if any(queue.due_destinations() for queue in _QUEUES):
        waking.wake()


@signals.worker_shutting_down.connect
def _finish_calls_under_way(**extra: Any) -> None:
    _stopping.set()
