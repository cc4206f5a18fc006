"""Decides which of one target's alerts go one by one, which as a summary, and which wait."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings

from notifications.engine.rules import Obstacle
from notifications.transports.models import TEST, Alert


class Bundle(NamedTuple):
    """The alerts that one call to a provider stands for, oldest first."""

    alerts: Sequence[Alert]
    total: int = 1  # Above 1 it is a summary, which also counts earlier alerts that are still unseen.
    counted: bool = False  # Once it is sent, it counts towards the next summary.
    obstacle: Obstacle | None = None  # With one, its alerts are held or dropped, and no call is made.

    @property
    def rows(self) -> list[Alert]:
        """Returns its alerts together with the rest of their batches."""
        return [row for alert in self.alerts for row in (*alert.earlier, alert)]

    @property
    def user_id(self) -> str:
        return self.alerts[0].user_id


def summarize(wanted: Sequence[Alert], unseen: Sequence[Alert]) -> list[Bundle]:
    """Each source is counted by itself, so that a busy chat never keeps a mention waiting."""
    bundles = []
    by_source: defaultdict[str, list[Alert]] = defaultdict(list)
    for alert in wanted:
        if alert.urgent or alert.source == TEST:
            by_source[""].append(alert)
        elif until := _next_summary_at(alert.source, unseen):
            bundles.append(Bundle([alert], obstacle=Obstacle("summary", until)))
        else:
            by_source[alert.source].append(alert)
    bundles += _one_by_one_or_summary(by_source.pop("", []), 0)
    ordinary = [alert for group in by_source.values() for alert in group]
    if sum(alert.held for alert in ordinary) > 1 or len(ordinary) > settings.BELFRY_SUMMARY_THRESHOLD:
        return [*bundles, Bundle(ordinary, len(ordinary), counted=True)]
    for source, group in by_source.items():
        bundles += _one_by_one_or_summary(group, sum(alert.source == source for alert in unseen))
    return bundles


def _one_by_one_or_summary(alerts: list[Alert], unseen: int) -> list[Bundle]:
    if len(alerts) + unseen > settings.BELFRY_SUMMARY_THRESHOLD:
        return [Bundle(alerts, len(alerts) + unseen, counted=True)]
    return [Bundle([alert], counted=True) for alert in alerts]


def _next_summary_at(source: str, unseen: Sequence[Alert]) -> datetime | None:
    sent = [row.sent_at for row in unseen if row.is_summary and row.source == source and row.sent_at]
    return max(sent) + timedelta(seconds=settings.BELFRY_SUMMARY_INTERVAL) if sent else None
