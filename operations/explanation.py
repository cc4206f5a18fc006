"""Why didn't this person get it? What stands in the way now, and what became of each delivery."""

from collections.abc import Iterator

from django.utils import timezone

from accounts.models import User
from core.errors import NotFound
from core.text.jsontext import Json
from notifications import catalog, channels, selectors
from notifications.engine import quiet
from notifications.engine.choices import Choices, Level
from notifications.models import Channel, Delivery, DeliveryState, Reason, Send, SendStatus
from notifications.transports import status
from notifications.transports.channels import reasons
from operations.remedies import remedy
from realtime.services import directory

_SHOWN = 50
_IN_APP = {
    DeliveryState.STORED.value: "In their inbox. They were offline, and no device has confirmed it since",
    DeliveryState.SENT.value: "In their inbox, and sent to an open socket. No device has confirmed it",
    DeliveryState.ACKNOWLEDGED.value: "A device confirmed it",
}


def explain(user: User, send_id: str = "") -> Json:
    """Explains why a user did or did not get their notifications.

    With a send's id, the deliveries are those of that send alone.
    """
    rows, verdict = selectors.deliveries(user=user).order_by("-id"), ""
    if send_id:
        try:
            send = selectors.send_by_id(send_id)
        except NotFound as missing:
            rows, verdict = rows.none(), missing.message
        else:
            rows = rows.filter(send=send)
            verdict = "" if rows.exists() else _why_no_delivery(send)
    choices, types = Choices(levels=[Level.of(selectors.preference_of(user))]), catalog.all_types().values()
    offered = channels.in_order({name for kind in types for name in kind.offered})
    return {
        "verdict": verdict,
        "deliveries": [
            (row, _why(row), remedy(row.reason, has_failed=row.state == DeliveryState.FAILED))
            for row in rows[:_SHOWN]
        ],
        "obstacles": list(_obstacles(user)),
        "channels": [
            (channel_status, remedy(channel_status.reason)) for channel_status in status.status_of(user)
        ],
        "matrix": [(kind.key, [name in choices.channels(kind) for name in offered]) for kind in types],
        "channel_names": [channels.labels()[name] for name in offered],
        "sockets": directory.connections_of(user.id),
        "unread_count": selectors.unread_count(user.id),
    }


def _why(delivery: Delivery) -> str:
    if delivery.reason:
        return f"{delivery.reason}: “{reasons.sentence(delivery.reason, delivery.channel)}”"
    return _IN_APP.get(delivery.outcome, "") if delivery.channel == Channel.IN_APP else ""  # type: ignore[attr-defined]


def _why_no_delivery(send: Send) -> str:
    if send.status in {SendStatus.QUEUED, SendStatus.RUNNING}:
        if send.send_at and send.send_at > timezone.now():
            return f"This send is scheduled for {send.send_at:%Y-%m-%d %H:%M} UTC."
        return f"This send is {send.status}, and has not come to them. {remedy(Reason.ERROR)}"
    if send.status != SendStatus.DONE:
        return f"This send ended as {send.status} ({send.reason}) before it came to them."
    if send.everyone:
        return "Their account did not exist when this send went out."
    if send.content.room:
        return f"They were not a member of {send.content.room} when this send went out."
    return "They were not among this send's recipients."


def _obstacles(user: User) -> Iterator[str]:
    preference = selectors.preference_of(user)
    if not user.is_active:
        yield "The account is deactivated."
    if not preference.in_app_enabled:
        yield "In-app notifications are off."
    reason, until = quiet.hold(preference, user.timezone, timezone.now())
    if until:
        yield f"Notifications are held until {until:%Y-%m-%d %H:%M} UTC ({reason})."
    elif preference.quiet_hours_start is not None and preference.quiet_hours_end is not None:
        hours = f"{preference.quiet_hours_start:%H:%M} to {preference.quiet_hours_end:%H:%M}"
        yield f"Quiet hours are from {hours}, {user.timezone} time. It is not quiet now."
    listed = {
        "Muted types": preference.muted_types,
        "Muted entities and rooms": selectors.mutes_of(user).values_list("target", flat=True)[:_SHOWN],
        "Blocked users": user.blocks.values_list("blocked", flat=True)[:_SHOWN],
    }
    for label, names in listed.items():
        if names:
            yield f"{label}: {', '.join(names)}."
