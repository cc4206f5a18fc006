"""What notifications hold about a user: as a reader, and as the actor in other people's inboxes."""

import time
from collections.abc import Iterator
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db.models import Q, QuerySet

from accounts.models import User
from core.db import sql
from core.db.batches import delete_in_batches, in_batches, one_by_one
from core.db.sql import among
from core.db.transactions import atomic
from core.ids import new_id
from core.text.jsontext import Json
from notifications import catalog, events, mailboxes, removal, selectors, visibility, writes
from notifications.engine import retract
from notifications.models import (
    AddressRecipient,
    Content,
    Delivery,
    Envelope,
    Expiry,
    Notification,
    Reason,
    Retraction,
    Send,
    State,
)
from notifications.models.content import WITHOUT_WORDS
from notifications.models.emails import id_for_address
from notifications.selectors.groups import ORDER
from notifications.selectors.sends import describe_deliveries
from notifications.services.cancelling import cancel_some
from realtime.services.access import defined_among

_EXPORTED_AT_ONCE = 500  # Each may have 16 KB of data.

# A send's data and buttons are for its recipients, and its totals would tell who is online or blocks them.
_FOR_ITS_ACTOR = ("id", "type", "actor", "entity", "message", "title", "within", "tenant", "created_at")

_ANONYMOUS: Json = {"actor_id": None, **WITHOUT_WORDS}
_OTHER_LISTS = ("left_out", "withdrawn")
_LISTING = """
    WITH erased AS (SELECT CAST(%s AS text) AS id)
    SELECT id FROM notifications_send WHERE lane >= 0 AND due_at IS NOT NULL AND ({in_its_row})
    UNION SELECT id FROM notifications_send WHERE status = 'failed' AND ({in_its_row})
    UNION SELECT send_id FROM notifications_recipientpage WHERE {on_a_page}
"""
_NO_ENTITY: Json = {"entity_type": "", "entity_id": None, "entity_title": "", "entity_url": ""}


class _Moved(NamedTuple):
    id: UUID
    content_id: UUID
    actor_id: str | None
    fingerprint: UUID | None = None


def export_notifications(user: User) -> Iterator[Json]:
    theirs = user.notifications.filter(visibility.ALLOWED).select_related("content")
    for batch in in_batches(theirs, ORDER, size=_EXPORTED_AT_ONCE):
        yield from selectors.describe_all(batch, locale=user.locale)


def export_preferences(user: User) -> Json:
    return selectors.describe_preferences(user) | {
        "mutes": [*map(selectors.describe_mute, user.mutes.all())],
        "tenants": list(
            user.tenant_preferences.order_by("tenant").values(
                "tenant", "muted_types", "channels", "categories"
            )
        ),
    }


def export_deliveries(user: User) -> Iterator[Json]:
    return map(selectors.describe_delivery, one_by_one(selectors.deliveries(user=user), ["-id"]))


def export_all_deliveries(user: User) -> Iterator[Json]:
    """Adds those that were sent to their address, and not to them. Nothing proves that it is theirs."""
    yield from export_deliveries(user)
    for batch in in_batches(selectors.deliveries(user=id_for_address(user.email)), ["-id"]):
        yield from describe_deliveries(batch)


def export_sends(user: User) -> Iterator[Json]:
    sends = Send.objects.select_related("content").filter(content__actor=user)
    for batch in in_batches(sends, ["-number"], size=_EXPORTED_AT_ONCE):
        _hide_what_is_out_of_sight(user, [send.content for send in batch])
        emails = dict(Envelope.objects.filter(id__in=[send.id for send in batch]).values_list("id", "fields"))
        for send in batch:
            said = {"message": send.content.message, **send.content.passed_on, "email": emails.get(send.id)}
            yield selectors.describe_send(send) | said


def export_own_sends(user: User) -> Iterator[Json]:
    return ({name: send[name] for name in _FOR_ITS_ACTOR} for send in export_sends(user))


def _hide_what_is_out_of_sight(user: User, contents: list[Content]) -> None:
    """A send may quote what others wrote in a room. For one who is shut out, this empties its words.

    An entity and a room of one name are one thing, so that room counts too.
    """
    named = defined_among({content.entity_key for content in contents} - {""})
    places = [{content.within or content.room, *named & {content.entity_key}} - {""} for content in contents]
    shut = {room for _, room in visibility.refused((user.id, room) for rooms in places for room in rooms)}
    for content, rooms in zip(contents, places, strict=True):
        if rooms & shut:
            for name, value in WITHOUT_WORDS.items():
                setattr(content, name, value)


def erase(user: User) -> None:
    by_them, about_them = Q(content__actor=user), Q(content__entity_type="user", content__entity_id=user.id)
    while cancel_some(Send.objects.filter(by_them | about_them), Reason.ERASED):
        pass
    _leave_lists(user.id)
    _erase_address(id_for_address(user.email))
    _leave_copies(user.email)
    delete_in_batches(Envelope.objects.filter(id__in=Content.objects.filter(actor=user).values("id")))

    # What was taken back goes first, while the actor's id still finds it.
    for retraction in one_by_one(Retraction.objects.filter(actor_id=user.id)):
        _remove(retract.notifications_of(retraction).filter(content__in=retract.scope(retraction)))
    delete_in_batches(Retraction.objects.filter(actor_id=user.id))

    _remove(Notification.objects.filter(user=user))
    # Without their words an announcement says nothing, and what nobody has seen yet need not arrive.
    pointless = Q(type=catalog.SYSTEM) | Q(state__in=[State.HELD, State.UNLISTED])
    _remove(Notification.objects.filter(by_them, pointless))
    _blank(Content.objects.filter(entity_type="user", entity_id=user.id), _NO_ENTITY)
    _blank(Content.objects.filter(actor=user), _ANONYMOUS)
    delete_in_batches(Delivery.objects.filter(user=user))


def _erase_address(recipient_id: str) -> None:
    """The address's own rows go last, so that an erasure which is run again finds the rest."""
    if (named := AddressRecipient.objects.filter(recipient_id=recipient_id)).exists():
        _leave_lists(recipient_id)
        _remove(Notification.objects.filter(user=recipient_id))
        delete_in_batches(Delivery.objects.filter(user=recipient_id))
        delete_in_batches(named)


def _leave_copies(address: str) -> None:
    copying = Envelope.objects.filter(fields__has_any_keys=mailboxes.COPIES)
    for send_id, email in one_by_one(copying.values_list("id", "fields")):
        if mailboxes.without_copies_to(address, email) != email:
            _leave_envelope(send_id, address)


@atomic
def _leave_envelope(send_id: UUID, address: str) -> None:
    for envelope in Envelope.objects.select_for_update().filter(id=send_id).only("fields"):
        envelope.fields = mailboxes.without_copies_to(address, envelope.fields)
        envelope.save(update_fields=["fields"])


def _leave_lists(user_id: str) -> None:
    """Workers move ids between a send and its pages. One statement reads both, so it misses none."""
    contains = (
        "{} @> (SELECT jsonb_build_array(id) FROM erased)"
        if sql.is_postgresql()
        else "(SELECT id FROM erased) IN (SELECT value FROM json_each({}))"
    )
    in_its_row = " OR ".join(map(contains.format, ("recipients", *_OTHER_LISTS)))
    for (send_id,) in sql.fetch(
        _LISTING.format(in_its_row=in_its_row, on_a_page=contains.format("user_ids")), [user_id]
    ):
        _leave_list(str(send_id), user_id)


@atomic
def _leave_list(send_id: str, user_id: str) -> None:
    """A blank takes the id's place. It counts as skipped, and gets no delivery."""

    def blanked(listed: list[str]) -> list[str]:
        return ["" if listed_id == user_id else listed_id for listed_id in listed]

    for send in Send.objects.select_for_update(no_key=True).filter(id=send_id):
        send.recipients = blanked(send.recipients)
        for name in _OTHER_LISTS:
            setattr(send, name, getattr(send, name) and blanked(getattr(send, name)))
        send.save(update_fields=["recipients", *_OTHER_LISTS])
        for page in send.pages.select_for_update(no_key=True).order_by("id"):
            if user_id in page.user_ids:
                page.user_ids = blanked(page.user_ids)
                page.save()


def _remove(rows: QuerySet[Notification]) -> None:
    removal.remove_all(rows, Reason.ERASED)


def _blank(contents: QuerySet[Content], blank: Json) -> None:
    """Notifications move to blanked copies first. So after a crash, the originals still find the others."""
    while ids := list(contents.values_list("id", flat=True)[: settings.BELFRY_CHUNK_SIZE]):
        while _move_to_copies(Notification.objects.filter(content__in=among(ids, "uuid")), blank):
            pass
        _blank_originals(ids, blank)


@atomic
def _move_to_copies(rows: QuerySet[Notification], blank: Json) -> bool:
    if not (found := dict(rows.values_list("id", "user_id")[: settings.BELFRY_CHUNK_SIZE])):
        return False
    busy = events.lock_free(set(found.values())).busy
    if not (free := [key for key, user_id in found.items() if user_id not in busy]):
        time.sleep(events.BUSY_PAUSE)  # It holds no room meanwhile.
        return True
    moving = list(rows.filter(id__in=among(free, "uuid")).only(*removal.BARE))
    originals = Content.objects.filter(
        id__in=among({notification.content_id for notification in moving}, "uuid")
    )
    copies: dict[UUID, Json] = {row["id"]: row | blank | {"id": new_id()} for row in originals.values()}
    sql.insert_all(Content, list(copies.values()))
    expiring = [copy for copy in copies.values() if copy["expires_at"]]
    sql.insert_all(Expiry, [{"id": copy["id"], "due_at": copy["expires_at"]} for copy in expiring])
    moves = [(notification.id, copies[notification.content_id]) for notification in moving]
    writes.update([_Moved(key, copy["id"], copy["actor_id"]) for key, copy in moves])
    listed = [notification for notification in moving if notification.state == State.VISIBLE]
    events.emit(
        [
            events.Change(notification.user_id, events.UPDATED, {"id": notification.id})
            for notification in listed
        ]
    )
    return True


@atomic
def _blank_originals(content_ids: list[UUID], blank: Json) -> None:
    Send.objects.filter(id__in=among(content_ids, "uuid")).update(dedupe_key="", fingerprint=None)
    Content.objects.filter(id__in=among(content_ids, "uuid")).update(**blank)
    removal.drop_unused_contents(content_ids)
