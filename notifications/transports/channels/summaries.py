"""Which of one device's pushes go one by one, which as a summary, and which wait."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings

from notifications.transports import alerts
from notifications.transports.models import Alert
from notifications.transports.queue.checking import Checked


class Bundle(NamedTuple):
    """What one push or email stands for."""

    members: Sequence[Checked]
    total: int = 1  # above 1 it is a summary, which also counts earlier pushes that are still unseen


@dataclass
class Bundling:
    bundles: list[Bundle] = field(default_factory=list)
    postponed: list[Checked] = field(default_factory=list)


def bundle(wanted: Sequence[Checked], unseen: Sequence[Alert]) -> Bundling:
    """`unseen` are recent pushes to the device whose subjects have been neither read nor acknowledged.

    Each source is counted by itself, so that a busy chat never keeps a mention waiting.
    """
    result = Bundling()
    by_source: defaultdict[str, list[Checked]] = defaultdict(list)
    for each in wanted:
        if each.alert.urgent or each.alert.source == alerts.TEST:
            by_source[""].append(each)
        elif until := _next_summary_at(each.alert.source, unseen):
            result.postponed.append(each._replace(reason="summary", until=until))
        else:
            by_source[each.alert.source].append(each)
    result.bundles += _bundles(by_source.pop("", []), 0)
    ordinary = [each for group in by_source.values() for each in group]
    if sum(each.alert.held for each in ordinary) > 1 or len(ordinary) > settings.BELFRY_SUMMARY_THRESHOLD:
        result.bundles.append(Bundle(ordinary, len(ordinary)))
    else:
        for source, group in by_source.items():
            result.bundles += _bundles(group, sum(row.source == source for row in unseen))
    return result


def _bundles(group: list[Checked], unseen: int) -> list[Bundle]:
    if len(group) + unseen > settings.BELFRY_SUMMARY_THRESHOLD:
        return [Bundle(group, len(group) + unseen)]
    return [Bundle([each]) for each in group]


def _next_summary_at(source: str, unseen: Sequence[Alert]) -> datetime | None:
    sent = [row.sent_at for row in unseen if row.summary and row.source == source and row.sent_at]
    return max(sent) + timedelta(seconds=settings.BELFRY_SUMMARY_INTERVAL) if sent else None
