"""Counts a send's deliveries, by channel and state."""

from collections import defaultdict
from typing import Any

from django.conf import settings
from django.db.models import Count, QuerySet

from notifications.models import AddressRecipient, Channel, DeliveryState, Send
from notifications.selectors.sends import deliveries


def channel_counts(send: Send) -> dict[str, dict[str, int]]:
    """A large send is polled while it runs, so its notifications are not counted one by one."""
    counts: defaultdict[str, dict[str, int]] = defaultdict(dict)
    if send.total <= settings.BELFRY_CHUNK_SIZE:
        rows: QuerySet[Any] = deliveries(send=send.id)
        grouped = rows.values_list("channel", "outcome")
    else:
        counts[Channel.IN_APP.value] = _from_totals(send)
        grouped = send.deliveries.exclude(channel=Channel.IN_APP).values_list("channel", "state")
    for channel, state, count in grouped.annotate(count=Count("*")).order_by():
        counts[channel][state] = count
    return {channel: states for channel, states in counts.items() if states}


def _from_totals(send: Send) -> dict[str, int]:
    """An address counts among the skipped, and has no delivery in the app."""
    skipped = send.skipped + send.deduplicated
    addresses = AddressRecipient.objects.filter(send=send).count() if skipped else 0
    totals = {
        DeliveryState.SENT: send.online,
        DeliveryState.STORED: send.offline,
        DeliveryState.HELD: send.held,
        DeliveryState.SKIPPED: skipped - addresses,
        DeliveryState.FAILED: send.failed,
    }
    return {state.value: count for state, count in totals.items() if count > 0}
