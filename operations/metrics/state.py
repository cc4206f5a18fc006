"""Gauges that are read from the database at each scrape, so they are right even when every worker is down."""

from collections.abc import Iterator

from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily

from core.background import runner
from core.models import PeriodicTask
from notifications.engine import overload
from notifications.metrics import failures
from notifications.transports.queue import account_faults
from realtime.metrics import closes

# Prometheus sees no increase in a series that first appears as 1, and alerts watch these.
failures.labels("true")
closes.labels("at_capacity")


def read() -> Iterator[GaugeMetricFamily]:
    waiting = overload.backlog()
    yield GaugeMetricFamily("belfry_backlog", "Sends that are due and not finished", waiting)
    yield GaugeMetricFamily(
        "belfry_oldest_send_seconds", "How long the oldest of them has waited", overload.oldest_wait()
    )
    yield GaugeMetricFamily(
        "belfry_overload_level", "0 normal, 1 warning, 2 shedding, 3 critical", overload.level(waiting).value
    )
    yield GaugeMetricFamily(
        "belfry_failed_chores",
        "Periodic tasks whose last run failed",
        PeriodicTask.objects.exclude(error="").count(),
    )
    failed = GaugeMetricFamily("belfry_work_failed", "Rows that are out of attempts", labels=["kind"])
    oldest = GaugeMetricFamily("belfry_work_oldest_seconds", "The longest wait of a due row", labels=["kind"])
    for name, work in runner.kinds.items():
        first_due_at = work.waiting().order_by("due_at").values_list("due_at", flat=True).first()
        oldest.add_metric([name], (timezone.now() - first_due_at).total_seconds() if first_due_at else 0)
        failed.add_metric([name], work.failed().count())
    refused = GaugeMetricFamily(
        "belfry_account_faults", "Deliveries whose provider refuses the account", labels=["channel", "reason"]
    )
    for channel, reason, count in account_faults.counts():
        refused.add_metric([channel, reason], count)
    yield from (failed, oldest, refused)
