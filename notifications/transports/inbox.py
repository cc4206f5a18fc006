"""What the inbox's changes mean for the outbound channels and webhooks."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from core.background import bulk
from core.db.sql import among
from core.text.jsontext import Json
from notifications import hooks, reach
from notifications.describing import Describer, contents_of
from notifications.engine.drafts import batch_key
from notifications.engine.retract import retracted_among
from notifications.models import Acknowledgement, Content, Notification, Reason, State
from notifications.models.content import PASSED_ON
from notifications.transports import alerts, badges
from notifications.transports.channels.bundles import Checked
from notifications.transports.channels.registry import all_channels
from notifications.transports.models import Alert
from notifications.transports.queue import checking, outcomes
from notifications.transports.telling import Teller
from notifications.transports.webhooks import events

_IN_WEBHOOKS = (
    "id",
    "type",
    "actor",
    "entity",
    "message",
    "url",
    *PASSED_ON,
    "action_taken",
    "read",
    "read_at",
    "created_at",
)


def on_alerted(alerted: Sequence[hooks.NewNotification]) -> None:
    choices = {each.channels for each in alerted}  # a few, however many recipients there are
    wanted = frozenset(all_channels()).intersection(frozenset().union(*choices))
    outward = {each.user_id for each in alerted if not each.channels.isdisjoint(wanted)}
    routes = alerts.routes_to(outward, wanted)
    reachable = {user_id for user_id, _channel in routes}
    alerts.enqueue([_request(each) for each in alerted if each.user_id in reachable], routes)
    events.emit("notification.created", ((each.user_id, {"id": each.notification_id}) for each in alerted))


def on_read(refs: Sequence[hooks.Ref]) -> None:
    badges.may_have_fallen({each.user_id for each in refs})
    events.emit("notification.read", ((each.user_id, {"id": each.notification_id}) for each in refs))


def on_acted(notification: Notification, action: str) -> None:
    """The ref says enough by itself, since the backend must hear of a choice even if its user deletes it."""
    content = notification.content
    ref = {
        "id": notification.id,
        "user_id": notification.user_id,
        "send_id": content.send_id,
        "type": content.type,
        "entity": content.entity_id and {"type": content.entity_type, "id": content.entity_id},
        "tenant": content.tenant,
        "action": action,
        "action_taken": {"id": action, "at": notification.acted_at},
    }
    events.emit("notification.action", [(notification.user_id, ref)])


def on_removed(refs: Sequence[hooks.Ref], reason: str) -> None:
    """The last look before sending would stop these too, but could no longer say why."""
    badges.may_have_fallen({each.user_id for each in refs})
    waiting = _waiting_for(refs)
    if reason in {State.ARCHIVED, State.SNOOZED}:
        waiting = waiting.filter(required=False)
    if cancelled := [Checked(row, reason=reason) for row in waiting]:
        outcomes.set_aside(cancelled)


def awaited(refs: Sequence[hooks.Ref]) -> list[UUID]:
    return [UUID(ref) for ref in _waiting_for(refs).filter(required=True).values_list("ref", flat=True)]


def _waiting_for(refs: Sequence[hooks.Ref]) -> QuerySet[Alert]:
    return Alert.objects.filter(
        user_id__in=among({each.user_id for each in refs}),
        ref__in=among([str(each.notification_id) for each in refs]),
        source=alerts.INBOX,
        due_at__isnull=False,
    )


def on_preferences_changed(user_ids: Collection[str]) -> None:
    """Whatever is held gets another look, which holds it again if it must."""
    _bring_forward.begin(f"alerts:{min(user_ids, default='')}", {"user_ids": list(user_ids)}, wait=0)


@bulk.kind("recheck_held_alerts")
def _bring_forward(state: Json) -> Json | None:
    """By id, since each may be held again as soon as it has had its look."""
    soon, size = timezone.now() + checking.RELEASE_GRACE, settings.BELFRY_CHUNK_SIZE
    held = Alert.objects.filter(user_id__in=among(state["user_ids"]), held=True, attempts=0, busy_until=None)
    held = held.filter(due_at__gt=soon, id__gt=state.get("reached", 0))
    if ids := list(held.order_by("id").values_list("id", flat=True)[:size]):
        held.filter(id__in=among(ids, "bigint")).update(due_at=soon)
    return state | {"reached": ids[-1]} if len(ids) == size else None


def describe(waiting: Sequence[alerts.Waiting]) -> list[alerts.Description | str]:
    found, ended = _load([each.ref for each in waiting])
    positions = Acknowledgement.objects.filter(user__in={each.user.id for each in waiting})
    acknowledged = dict(positions.values_list("user", "seq"))
    teller = Teller(found.values())

    def answer(each: alerts.Waiting) -> alerts.Description | str:
        notification = found.get(each.ref)
        if notification is None:
            return "removed"
        if notification.id in ended:
            return ended[notification.id]
        if notification.read_at and not each.required:
            return "read"
        if notification.state in {State.ARCHIVED, State.SNOOZED} and not each.required:
            return notification.state
        has_arrived = 0 < each.seq <= acknowledged.get(each.user.id, 0)
        return replace(teller.tell(notification, each.user), acknowledged=has_arrived)

    return [answer(each) for each in waiting]


def render_for_webhooks(refs: Sequence[Json]) -> list[Json | None]:
    return _render(refs, *_load([ref["id"] for ref in refs]))


def render_action(refs: Sequence[Json]) -> list[Json | None]:
    """A choice comes with the content that its user saw, even if a duplicate has updated it since."""
    found, ended = _load([ref["id"] for ref in refs])
    for ref in refs:
        notification = found.get(ref["id"])
        if notification and str(notification.content.send_id) != str(ref["send_id"]):
            if chosen_on := Content.objects.filter(id=ref["send_id"]).first():
                notification.content = chosen_on
            else:
                del found[ref["id"]]
    return [ref | (shown or {}) for ref, shown in zip(refs, _render(refs, found, ended), strict=True)]


def _render(
    refs: Sequence[Json], found: dict[str, Notification], ended: Collection[UUID]
) -> list[Json | None]:
    describer = Describer(contents_of(found.values()))

    def render(notification: Notification | None) -> Json | None:
        if notification is None or notification.id in ended:
            return None
        shown = describer.one(notification, settings.LANGUAGE_CODE)
        origin = {"user_id": notification.user_id, "send_id": notification.content.send_id}
        return {name: shown[name] for name in _IN_WEBHOOKS} | origin

    return [render(found.get(ref["id"])) for ref in refs]


def _request(alert: hooks.NewNotification) -> alerts.Request:
    assert alert.kind is not None
    assert alert.content is not None
    return alerts.Request(
        alert.user_id,
        alerts.INBOX,
        str(alert.notification_id),
        alert.type,
        alert.channels,
        online=alert.online and alert.seq is not None,  # without an event, no ack will come
        seq=alert.seq or 0,
        send_id=alert.send_id,
        urgent=alert.urgent or alert.kind.required,
        held=alert.released,
        required=alert.kind.required,
        delays=alert.kind.delays,
        batch=batch_key(alert.kind, alert.content),
        batch_window=alert.kind.batch_window or 0,
    )


def _load(ids: Sequence[str]) -> tuple[dict[str, Notification], dict[UUID, str]]:
    """With the reason for each that is about to be removed.

    Retractions are read first: one that finishes in between has then removed its rows.
    """
    ended = dict.fromkeys(retracted_among([UUID(each) for each in ids]), Reason.RETRACTED.value)
    found = list(Notification.objects.select_related("content").filter(id__in=among(ids, "uuid")))
    ended |= dict.fromkeys(reach.lost_among(found), Reason.NO_ACCESS.value)
    return {str(each.id): each for each in found}, ended
