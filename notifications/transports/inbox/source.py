"""Describes notifications for the outbound channels and webhooks."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from uuid import UUID

from django.conf import settings

from core.db.sql import among
from core.text.jsontext import Json
from notifications import visibility
from notifications.describing import Describer, contents_of
from notifications.engine.retract import retracted_among
from notifications.models import Acknowledgement, Content, Notification, Reason, State
from notifications.models.content import PASSED_ON
from notifications.transports import alerts
from notifications.transports.inbox.notices import Teller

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


def _load(ids: Sequence[str]) -> tuple[dict[str, Notification], dict[UUID, str]]:
    """With the reason for each that is about to be removed.

    Retractions are read first: one that finishes in between has then removed its rows.
    """
    ended = dict.fromkeys(retracted_among([UUID(each) for each in ids]), Reason.RETRACTED.value)
    found = list(Notification.objects.select_related("content").filter(id__in=among(ids, "uuid")))
    ended |= dict.fromkeys(visibility.lost_among(found), Reason.NO_ACCESS.value)
    return {str(each.id): each for each in found}, ended
