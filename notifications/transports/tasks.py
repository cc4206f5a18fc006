import threading
from typing import Any

from celery import signals
from django.db.models import QuerySet
from django.utils import timezone

from core.background import runner
from core.background.tasks import OUTBOUND_QUEUE, app
from notifications.transports import badges
from notifications.transports.alerts import RANKS
from notifications.transports.dispatch import waking
from notifications.transports.dispatch.dispatcher import Dispatcher, Queue
from notifications.transports.models import Alert, CallState, WebhookCall
from notifications.transports.queue import sending
from notifications.transports.queue.expo_receipts import ExpoReceipts
from notifications.transports.webhooks import sending as webhook_sending
from notifications.transports.webhooks.events import TEST_EVENT

_QUEUES: list[Queue] = [sending, webhook_sending, badges]
_stopping = threading.Event()


@app.task(name=waking.TASK)
def deliver() -> None:
    Dispatcher([*_QUEUES, ExpoReceipts()], _stopping).run()


def sweep() -> None:
    """Badges have no failure to keep, so they need no more of the runner than this."""
    if badges.due_destinations():
        waking.wake()


class _Dispatched(runner.Work):
    """One dispatcher serves every kind, since a second task would wait for the first to end."""

    queue = OUTBOUND_QUEUE

    def run(self) -> bool:
        deliver()
        return False


class Alerts(_Dispatched):
    name = "alerts"
    title = "Pushes and emails"

    def due(self) -> QuerySet[Alert]:
        providers = sending.due_destinations()
        return Alert.objects.filter(rank__in=RANKS, provider__in=providers, due_at__lte=timezone.now())

    def failed(self) -> QuerySet[Alert]:
        return Alert.objects.failed()


class WebhookCalls(_Dispatched):
    """A call is made under the dispatcher's lease, and its row is also its line in the webhook's log."""

    name = "webhook_calls"
    title = "Webhook calls"

    def due(self) -> QuerySet[WebhookCall]:
        destinations = webhook_sending.due_destinations()
        return WebhookCall.objects.filter(webhook__in=destinations, due_at__lte=timezone.now())

    def failed(self) -> QuerySet[WebhookCall]:
        return WebhookCall.objects.filter(state=CallState.FAILED).exclude(event=TEST_EVENT)


runner.register(Alerts())
runner.register(WebhookCalls())


@signals.worker_shutting_down.connect
def _finish_calls_under_way(**extra: Any) -> None:
    _stopping.set()
