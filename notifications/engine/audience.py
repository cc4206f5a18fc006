"""A send's recipients, a part at a time."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet

from accounts.models import User
from core.db import sql
from core.db.batches import batched
from core.db.sql import among
from notifications.engine import recipient_pages
from notifications.engine.drafts import Draft
from notifications.models import Content, RecipientPage, Send, SendStatus
from realtime.services.access import NoSuchRoom, audience_of

_PAGES_AHEAD = 2  # A helper then finds another page of a room or of everyone when it has finished one.


def unsaved_send(draft: Draft) -> Send:
    """Returns a send that serves only to ask who would get it."""
    send = Send(
        recipients=draft.recipients,
        total=len(draft.recipients),
        everyone=draft.everyone,
        left_out=draft.left_out,
        dedupe_key=draft.dedupe_key,
    )
    send.content = Content(id=send.id, send_id=send.id, **draft.content)
    return send


def preview(send: Send) -> Iterator[list[str]]:
    """Yields all the recipients of an unsaved send, a chunk at a time."""
    yield from batched(send.recipients, settings.BELFRY_CHUNK_SIZE)
    while not send.is_listed and (found := list(_remaining(send)[: settings.BELFRY_CHUNK_SIZE])):
        yield found
        send.reached = found[-1]


def take(send: Send, limit: int) -> tuple[list[str], bool]:
    """Returns its next recipients, and whether they are the last.

    It moves `send` past them, without saving it.
    """
    if (has_begun := send.has_begun) and not is_all_in_its_row(send):
        recipient_pages.collect(send)
    if send.is_listed:
        taken = _next_listed(send, limit)
        if not taken and send.processed < send.total:
            raise RecipientPage.DoesNotExist  # The send then fails, and is not tried for ever.
        return taken, send.processed + len(taken) >= send.total
    taken, more = _next_found(send, limit)
    if not has_begun:
        return taken, not more
    taken = taken or still_among(send, _next_listed(send, limit))
    return taken, not (more or send.recipients or send.pages.exists())


def is_all_in_its_row(send: Send) -> bool:
    """Returns whether those who are still to get it are just its `recipients`, so that it has no pages."""
    return send.is_listed and send.processed + len(send.recipients) == send.total


def put_back(send: Send, user_ids: list[str], *, are_last: bool) -> None:
    """Leaves them for later, behind the others.

    A page costs statements of its own, which many small sends must not.
    """
    if are_last and send.is_listed:
        send.recipients = user_ids
    else:
        recipient_pages.add(send, user_ids)


def next_on_the_list(send: Send) -> list[str]:
    """Returns what is left of its current chunk, with those who were put back."""
    if send.total > settings.BELFRY_CHUNK_SIZE or not send.has_begun:
        return send.recipients
    return [*send.recipients, *chain.from_iterable(send.pages.values_list("user_ids", flat=True))]


def still_among(send: Send, user_ids: list[str]) -> list[str]:
    """Leaves out those who have left the send's room since they were put on a page."""
    if send.is_listed or not (send.content.room and user_ids):
        return user_ids
    return list(_members(send.content.room, user__in=among(user_ids)))


def count_remaining(send: Send) -> int:
    if send.is_listed:
        return send.total - send.processed
    set_aside = [send.recipients, *send.pages.values_list("user_ids", flat=True)] if send.has_begun else []
    return _remaining(send).count() + sum(map(len, set_aside))


def awaits(send: Send, user_id: str) -> bool:
    """Returns whether the send is still to come to this recipient, if it goes on."""
    if send.status in {SendStatus.DONE, SendStatus.CANCELLED}:
        return False
    set_aside = chain([send.recipients], send.pages.values_list("user_ids", flat=True).iterator(10))
    if any(user_id in page for page in set_aside):
        return bool(still_among(send, [user_id]))
    return not send.is_listed and user_id in _remaining(send, user_id)


def record_of_except(send_id: UUID, user_ids: Iterable[str]) -> str:
    """Returns a digest for each id. It outlasts the send's work, and names nobody who is erased later."""
    return " ".join(
        hashlib.blake2b(user_id.encode(), digest_size=8, salt=send_id.bytes).hexdigest()
        for user_id in user_ids
    )


def was_left_out(send: Send, user_id: str) -> bool:
    return user_id in (send.left_out or ()) or record_of_except(send.id, [user_id]) in (send.excepted or "")


def _next_listed(send: Send, limit: int) -> list[str]:
    if not send.recipients and (not send.is_listed or send.processed < send.total):
        send.recipients = recipient_pages.take(send)
    taken, send.recipients = send.recipients[:limit], send.recipients[limit:]
    return taken


def _next_found(send: Send, limit: int) -> tuple[list[str], bool]:
    """Returns the next of a room or of everyone, and whether more can be found."""
    has_helper = send.processed and sql.is_postgresql()
    spare = settings.BELFRY_CHUNK_SIZE if has_helper and send.pages.count() < _PAGES_AHEAD else 0
    found = list(_remaining(send)[: limit + spare + 1])
    if spare and len(found) > limit + spare:
        send.pages.create(user_ids=found[limit:-1])
        send.reached = found[-2]
    elif found:
        send.reached = found[:limit][-1]
    return found[:limit], len(found) > limit


def _remaining(send: Send, only: str | None = None) -> QuerySet[User, str]:
    if send.everyone:
        people = User.objects.exclude(id__contains="/")  # Those only stand for someone in the admin's log.
        key, found = "id", people.filter(id__gt=send.reached).order_by("id").values_list("id", flat=True)
    else:
        key, found = "user", _members(send.content.room, user__id__gt=send.reached)
    if only is not None and not found.query.is_empty():
        found = found.filter(**{key: only})
    return (
        found.exclude(**{f"{key}__in": among(send.left_out)})
        if send.left_out and not found.query.is_empty()
        else found
    )


def _members(room: str, **conditions: object) -> QuerySet[User, str]:
    with suppress(NoSuchRoom):  # It was deleted after the send was accepted.
        members = audience_of(room).filter(**conditions)
        return members.order_by("user_id").values_list("user_id", flat=True)  # type: ignore[return-value]
    return User.objects.none().values_list("id", flat=True)
