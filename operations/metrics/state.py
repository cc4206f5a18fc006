"""Gauges that are read from the database at each scrape, so they are right even when every worker is down."""

from collections.abc import Iterator

from prometheus_client.core import GaugeMetricFamily

from core.models import Chore
from notifications.engine import overload
from notifications.metrics import failures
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
        Chore.objects.exclude(error="").count(),
    )
