"""Writes the payloads of the webhooks that are about notifications."""

from collections.abc import Collection, Sequence
from uuid import UUID

from django.conf import settings

from core.text.jsontext import Json
from notifications.describing import Describer, contents_of
from notifications.models import Content, Notification
from notifications.models.content import PASSED_ON
from notifications.models.emails import is_address
from notifications.selectors.addresses import addresses_among
from notifications.transports.inbox.source import load

_IN_WEBHOOKS = (
    "id",
    "type",
    "category",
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


def render_for_webhooks(refs: Sequence[Json]) -> list[Json | None]:
    return _render(refs, *load([ref["id"] for ref in refs]))


def render_action(refs: Sequence[Json]) -> list[Json | None]:
    """A choice comes with the content that its user saw, even if a duplicate has updated it since."""
    found, ended = load([ref["id"] for ref in refs])
    for ref in refs:
        notification = found.get(ref["id"])
        if notification and str(notification.content.send_id) != str(ref["send_id"]):
            if chosen_on := Content.objects.filter(id=ref["send_id"]).first():
                notification.content = chosen_on
            else:
                del found[ref["id"]]
    return [ref | (shown or {}) for ref, shown in zip(refs, _render(refs, found, ended), strict=True)]


def render_failures(refs: Sequence[Json]) -> list[Json]:
    """An address's failure has `address`, and names no user and no notification."""
    keys = [(ref["user_id"], ref["send_id"] and UUID(ref["send_id"])) for ref in refs]
    addresses = addresses_among(keys)
    return [
        ref | {"user_id": None, "notification_id": None, "address": str(addresses.get(key, ""))}
        if is_address(ref["user_id"])
        else ref
        for ref, key in zip(refs, keys, strict=True)
    ]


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
