"""The timeline of one send for one recipient: accepted, decided, each channel, read and acted on.

It has no rules of its own, and shows none of the send's text.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.utils import timezone

from accounts.models import User
from accounts.personal_data.privacy import erased_among
from notifications import channels, implied_rows, selectors
from notifications.engine import audience, planning
from notifications.models import (
    Channel,
    Delivery,
    DeliveryState,
    Notification,
    Reason,
    ScheduleRecipient,
    Send,
    SendStatus,
    State,
)
from notifications.models.emails import is_address
from notifications.transports.channels import not_sent
from operations.timeline import present
from operations.timeline.explanations import explain

_IN_APP: dict[str, str] = {
    DeliveryState.STORED: "In their inbox. They were offline, and no device has confirmed it",
    DeliveryState.SENT: "In their inbox, and sent to an open socket. No device has confirmed it",
    DeliveryState.ACKNOWLEDGED: "In their inbox, and a device has confirmed it",
}
_STATES: dict[str, str] = {
    DeliveryState.SKIPPED: "Not sent",
    DeliveryState.HELD: "Held",
    DeliveryState.STORED: "Waiting to go out",
    DeliveryState.SENT: "The provider accepted it",
    DeliveryState.DELIVERED: "The provider reports that it arrived",
    DeliveryState.FAILED: "Failed",
}


class Step(NamedTuple):
    name: str  # It is accepted, decided, a channel's name, read or acted.
    state: str
    headline: str
    reason: str = ""
    at: datetime | None = None
    meaning: str = ""
    remedy: str = ""
    note: str = ""
    next_at: datetime | None = None  # Something more happens then.

    @property
    def label(self) -> str:
        return str(
            channels.labels().get(self.name) or {"acted": "Acted on"}.get(self.name, self.name.title())
        )


class Timeline(NamedTuple):
    type: str
    send: Send | None  # An alert of a chat has none, and neither has a delivery that outlasted its send.
    steps: list[Step]


def of_send(recipient_id: str, send: Send) -> Timeline:
    accepted = Step("accepted", "done", "Belfry stored the send", at=send.created_at)
    if send.schedule:
        accepted = accepted._replace(headline=f"The schedule {send.schedule} made the send")
    rows = list(selectors.deliveries(user=recipient_id, send=send).order_by("id"))
    steps = _delivered(rows) if rows else _without_delivery(recipient_id, send)
    return Timeline(send.content.type, send, [accepted, *steps])


def of_deliveries(rows: Sequence[Delivery]) -> Timeline:
    return Timeline(rows[0].type, None, list(_delivered(rows)))


def _delivered(rows: Sequence[Any]) -> Iterator[Step]:
    first = rows[0]
    notification = Notification.objects.filter(id=first.notification_id, user=first.user_id).first()
    if first.state == DeliveryState.FAILED and first.send_id and not first.notification_id:
        yield _because(
            "decided", "failed", "The send failed before it came to them", first.reason, first.created_at
        )
        return
    if first.reason == Reason.DUPLICATE or (first.send_id and not first.notification_id):
        step = _because("decided", "skipped", "They get nothing new", first.reason, first.created_at)
        yield _with_present(step, first)
    else:
        yield Step("decided", "done", "They are to get it", at=first.created_at)
        steps = [_with_present(_on_channel(row, notification), row) for row in rows]
        for row_id, omitted in not_sent.explain(rows).items():
            row = next(row for row in rows if row.id == row_id)
            steps += [_with_present(_omitted(name, reason), row) for name, reason in omitted.items()]
        order = list(channels.labels())
        yield from sorted(
            steps, key=lambda step: order.index(step.name) if step.name in order else len(order)
        )
    if first.notification_id and not is_address(first.user_id):
        yield from _afterwards(notification)


def _on_channel(row: Any, notification: Notification | None) -> Step:
    is_in_app = row.channel == Channel.IN_APP
    headline = (is_in_app and _IN_APP.get(row.outcome)) or _STATES[row.outcome]
    if is_in_app and row.outcome in _IN_APP and notification is None:
        headline = "It was put in their inbox"
    if is_in_app and row.state == DeliveryState.HELD:
        headline = "Held, and every other channel waits with it"
    notes = [row.attempts > 1 and f"It has been tried {row.attempts} times.", row.detail]
    return _because(row.channel, row.outcome, headline, row.reason, row.updated_at)._replace(
        note=" ".join(filter(None, notes)),
        next_at=notification.due_at
        if notification and is_in_app and row.state == DeliveryState.HELD
        else row.due_at,
    )


def _omitted(channel: str, reason: str) -> Step:
    step = _because(channel, "skipped", _STATES[DeliveryState.SKIPPED], reason)
    return step._replace(note="No delivery was stored, so this follows from today's settings.")


def _with_present(step: Step, row: Delivery) -> Step:
    """Adds who has turned a channel off, or why an address is suppressed."""
    if step.reason == Reason.CHANNEL_DISABLED:
        channel = row.channel if step.name == "decided" else step.name
        return step._replace(remedy=present.who_turned_off(row, channel))
    if step.name == Channel.EMAIL and step.state in {DeliveryState.SKIPPED, DeliveryState.FAILED}:
        return step._replace(note=f"{step.note} {present.suppression_of(row)}".strip())
    return step


def _afterwards(notification: Notification | None) -> Iterator[Step]:
    if notification is None:
        yield Step("read", "gone", "It has been removed, so whether they read it is not known")
        return
    where = {State.ARCHIVED: "They have archived it.", State.SNOOZED: "They have snoozed it."}
    note = where.get(State(notification.state), "")
    if notification.read_at:
        yield Step("read", "done", "They read it", at=notification.read_at, note=note)
    elif notification.state != State.UNLISTED:
        headline = "They have seen it in the list, and not read it" if notification.seen_at else "Not yet"
        yield Step("read", "waiting", headline, note=note)
    if notification.action:
        yield Step("acted", "done", f"They chose “{notification.action}”", at=notification.acted_at)
    elif notification.content.actions:
        yield Step("acted", "waiting", "Not yet")


def _without_delivery(recipient_id: str, send: Send) -> Iterator[Step]:
    if audience.was_left_out(send, recipient_id):
        yield Step("decided", "skipped", "The send's `except` leaves them out", "left_out")
    elif erased_among([recipient_id]) and not User.objects.filter(id=recipient_id).exists():
        yield Step("decided", "gone", "This user was erased, and their records with them", "user_erased")
    elif audience.awaits(send, recipient_id):
        yield from _to_come(recipient_id, send)
    elif send.first_due_at < implied_rows.oldest_delivery():
        yield Step(
            "decided", "gone", "No record is left. The send is older than deliveries are kept", "too_old"
        )
        if notification := Notification.objects.filter(user=recipient_id, content=send.id).first():
            yield from _afterwards(notification)
    elif send.status == SendStatus.CANCELLED:
        yield _because(
            "decided", "skipped", "The send ended, and had not come to them", send.reason, send.finished_at
        )
    else:
        yield _not_in_audience(recipient_id, send)


def _to_come(recipient_id: str, send: Send) -> Iterator[Step]:
    if send.status == SendStatus.FAILED:
        yield _because("decided", "failed", "The send failed before it came to them", Reason.ERROR)
        return
    when = max(timezone.now(), send.first_due_at)
    [plan] = planning.plan([planning.Part(send, [recipient_id])], online=(), now=when).plans
    step = Step("decided", "waiting", "Not yet. They are in its audience, and it is waiting its turn")
    if send.is_scheduled:
        step = step._replace(headline="Not yet. They are in its audience, and it is scheduled", next_at=when)
    if plan.decision.channels and not plan.is_duplicate:
        allowed = ", ".join(
            str(channels.labels()[name]) for name in channels.in_order(plan.decision.channels)
        )
        held = " It will be held for their quiet hours or their pause." if plan.decision.hold.until else ""
        yield step._replace(meaning=f"As things stand, these channels are on for it: {allowed}.{held}")
    else:
        meaning, remedy = explain(plan.reason)
        meaning = f"As things stand they will not get it, and the reason will be: {meaning}"
        yield step._replace(reason=plan.reason, meaning=meaning, remedy=remedy)


def _not_in_audience(recipient_id: str, send: Send) -> Step:
    is_over, room = send.status == SendStatus.DONE, send.content.room
    excepted = ScheduleRecipient.objects.filter(schedule__key=send.schedule or "", left_out=True)
    joined = User.objects.filter(id=recipient_id).values_list("created_at", flat=True).first()
    if excepted.filter(recipient_id=recipient_id).exists():
        return Step("decided", "skipped", "The schedule's `except` leaves them out", "left_out")
    if send.by_zone:
        headline = "This send lists only those of the schedule whose local time had come, and not them"
    elif send.is_listed:
        headline = "The send does not list them"
    elif joined is None:
        headline = f"A send to {room or 'everyone'} reaches only users"
    elif joined > send.first_due_at:
        headline = "Their account was made after the send had started"
    elif room:
        headline = f"They were not among the members of {room} when it went out"
        headline = headline if send.has_begun or is_over else f"They are not among the members of {room}"
    else:
        headline = "The send did not come to them"
    note = "Its `except` may have left them out. It is too old to have a record of that."
    return Step("decided", "skipped", headline, "not_in_audience", note=note if send.excepted is None else "")


def _because(name: str, state: str, headline: str, reason: str, at: datetime | None = None) -> Step:
    return Step(name, state, headline, reason, at, *explain(reason))
