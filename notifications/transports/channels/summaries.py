"""Which of one target's alerts go one by one, which as a summary, and which wait."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.conf import settings

from notifications.transports.channels.bundles import Bundle, Bundling, Checked
from notifications.transports.descriptions import TEST
from notifications.transports.models import Alert


def bundle(wanted: Sequence[Checked], unseen: Sequence[Alert]) -> Bundling:
    """`unseen` are went to the target lately, and have been neither read nor acknowledged.

    Each source is counted by itself, so that a busy chat never keeps a mention waiting.
    """
    result = Bundling()
    by_source: defaultdict[str, list[Checked]] = defaultdict(list)
    for each in wanted:
        if each.alert.urgent or each.alert.source == TEST:
            by_source[""].append(each)
        elif until := _next_summary_at(each.alert.source, unseen):
            result.postponed.append(each._replace(reason="summary", until=until))
        else:
            by_source[each.alert.source].append(each)
    result.bundles += _bundles(by_source.pop("", []), 0)
    ordinary = [each for group in by_source.values() for each in group]
    if sum(each.alert.held for each in ordinary) > 1 or len(ordinary) > settings.BELFRY_SUMMARY_THRESHOLD:
        result.bundles.append(Bundle(ordinary, len(ordinary), counted=True))
    else:
        for source, group in by_source.items():
            result.bundles += _bundles(group, sum(row.source == source for row in unseen))
    return result


def _bundles(group: list[Checked], unseen: int) -> list[Bundle]:
    if len(group) + unseen > settings.BELFRY_SUMMARY_THRESHOLD:
        return [Bundle(group, len(group) + unseen, counted=True)]
    return [Bundle([each], counted=True) for each in group]


def _next_summary_at(source: str, unseen: Sequence[Alert]) -> datetime | None:
    sent = [row.sent_at for row in unseen if row.is_summary and row.source == source and row.sent_at]
    return max(sent) + timedelta(seconds=settings.BELFRY_SUMMARY_INTERVAL) if sent else None
