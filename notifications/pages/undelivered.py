"""Answers "why didn't I get it?"."""

from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.pages.base import newest_page, reader
from notifications import catalog, channels, selectors
from notifications.models import DeliveryState, Reason
from notifications.transports.channels import reasons
from notifications.transports.channels.registry import all_channels

_NOT_DELIVERED = Q(state__in=[DeliveryState.SKIPPED, DeliveryState.HELD, DeliveryState.FAILED])
# The user has these already, or did them. And what its sender took back is not told through this page.
_NOT_MISSED = Q(reason__in=[Reason.SELF, Reason.RETRACTED, Reason.CANCELLED, "acknowledged", "read"])

_REMEDIES: dict[str, str] = {
    Reason.BLOCKED: "block",
    Reason.MUTED_TYPE: "settings",
    Reason.IN_APP_DISABLED: "settings",
    Reason.CHANNEL_DISABLED: "settings",
    Reason.MUTED_ENTITY: "quiet",
    Reason.MUTED_ROOM: "quiet",
    Reason.QUIET_HOURS: "quiet",
    Reason.PAUSED: "quiet",
}


@login_required
def page(request: HttpRequest) -> HttpResponse:
    rows = selectors.deliveries(user=reader(request)).filter(_NOT_DELIVERED & ~_NOT_MISSED)
    deliveries, cursor = newest_page(request, rows)
    types, labels = catalog.types_for(each.type for each in deliveries), channels.labels()
    misses = [
        {
            "delivery": each,
            "type": types[each.type].label,
            "channel": labels.get(each.channel, each.channel),
            "reason": reasons.sentence(each.reason, each.channel),
            "remedy": _remedy(each.reason, each.channel),
        }
        for each in deliveries
    ]
    return render(request, "settings/undelivered.html", {"misses": misses, "cursor": cursor})


def _remedy(reason: str, channel: str) -> str | None:
    known = all_channels().get(channel)
    return _REMEDIES.get(reason) or (known.remedies.get(reason) if known else None)
