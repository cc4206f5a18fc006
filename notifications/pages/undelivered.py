"""Answers "why didn't I get it?"."""

from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.pages.base import newest_page, reader
from notifications import catalog, selectors
from notifications.models import Channel, DeliveryState, Reason
from notifications.transports.channels import reasons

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
    "bad_address": "email",
    "no_address": "email",
    "no_device": "settings",
    "unsubscribed": "settings",
}


@login_required
def page(request: HttpRequest) -> HttpResponse:
    rows = selectors.deliveries(user=reader(request)).filter(_NOT_DELIVERED & ~_NOT_MISSED)
    deliveries, cursor = newest_page(request, rows)
    types, channels = catalog.types_for(each.type for each in deliveries), dict(Channel.choices)
    misses = [
        {
            "delivery": each,
            "type": types[each.type].label,
            "channel": channels.get(each.channel, each.channel),
            "reason": reasons.sentence(each.reason),
            "remedy": _REMEDIES.get(each.reason),
        }
        for each in deliveries
    ]
    return render(request, "settings/undelivered.html", {"misses": misses, "cursor": cursor})
