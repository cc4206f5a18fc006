"""Answers "why didn't I get it?"."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import User
from accounts.pages.base import newest_page, reader
from notifications import catalog, channels, implied_rows, visibility
from notifications.describing import describe_all
from notifications.models import Content, Delivery, DeliveryState, Notification, Reason
from notifications.transports.channels import reasons
from notifications.transports.channels.registry import all_channels

_NOT_DELIVERED = Q(state__in=[DeliveryState.SKIPPED, DeliveryState.HELD, DeliveryState.FAILED])
# The user has these already, or did them. And what its sender took back is not told through this page.
_NOT_MISSED = Q(
    reason__in=[Reason.SELF, Reason.REPLACED, Reason.RETRACTED, Reason.CANCELLED, "acknowledged", "read"]
)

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
_TOLD = _REMEDIES.keys() - {Reason.BLOCKED}


@login_required
def page(request: HttpRequest) -> HttpResponse:
    user = reader(request)
    # A delivery that a notification implies has arrived, so those need not be read.
    own = implied_rows.all_deliveries(with_implied=False).filter(user=user)
    rows = own.filter(_NOT_DELIVERED & ~_NOT_MISSED)
    deliveries, cursor = newest_page(request, rows)
    types, labels = catalog.types_for(delivery.type for delivery in deliveries), channels.labels()
    said = _wording(user, deliveries)
    misses = [
        {
            "delivery": delivery,
            "type": types[delivery.type].in_language(user.locale).label,
            "what": said.get(delivery.id, ""),
            "channel": labels.get(delivery.channel, delivery.channel),
            "reason": reasons.sentence(delivery.reason, delivery.channel),
            "remedy": _remedy(delivery.reason, delivery.channel),
        }
        for delivery in deliveries
    ]
    return render(request, "settings/undelivered.html", {"misses": misses, "cursor": cursor})


def _wording(user: User, deliveries: list[Delivery]) -> dict[int, str]:
    """Words each delivery. One that never became a notification names who did what, and quotes nobody.

    Its text may have been taken back since, and nothing but a notification follows that.
    """
    told = [delivery for delivery in deliveries if delivery.reason in _TOLD or delivery.notification_id]
    kept = user.notifications.filter(
        visibility.ALLOWED, id__in={delivery.notification_id for delivery in told} - {None}
    )
    own: dict[UUID | None, Notification] = {
        notification.id: notification for notification in kept.select_related("content")
    }
    contents = Content.objects.in_bulk({delivery.send_id for delivery in told} - {None})
    shown = {
        delivery.id: own.get(delivery.notification_id)
        or Notification(content=_bare(contents[delivery.send_id]))
        for delivery in told
        if delivery.notification_id in own or delivery.send_id in contents
    }
    described = describe_all(list(shown.values()), locale=user.locale)
    return {key: description["message"] for key, description in zip(shown, described, strict=True)}


def _bare(content: Content) -> Content:
    if content.type == catalog.SYSTEM and not (content.actor_id or content.room or content.within):
        return content  # An announcement is nobody's own words.
    return Content(
        **{name: getattr(content, name) for name in ("type", "revision", "actor_id", "entity_type")}
    )


def _remedy(reason: str, channel: str) -> str | None:
    known = all_channels().get(channel)
    return _REMEDIES.get(reason) or (known.remedies.get(reason) if known else None)
