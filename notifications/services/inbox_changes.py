"""Applies an operation to notifications. A group or a whole inbox may be large, and is then changed in parts.

The newest go first, since they are on the screen. Each part commits with its own events, so the count is
right at every moment.
"""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from core.background import bulk
from core.db.batches import beyond
from core.db.sql import among
from core.db.timeouts import without_timeout
from core.db.transactions import atomic, snapshot
from core.text.jsontext import Json
from notifications import events, removal, visibility, writes
from notifications.models import Notification, Reason, State
from notifications.selectors import unread_count
from notifications.selectors.groups import ORDER
from notifications.transports import follow_ups
from realtime.events import log
from realtime.names import user_room

_LISTED = (State.VISIBLE, State.SNOOZED, State.ARCHIVED)
_UNREAD = Q(read_at=None)
_COUNTED = Q(state=State.VISIBLE, read_at=None)


class InboxChange(NamedTuple):
    """A bulk job's state."""

    action: str  # Unfinished jobs are stored with this name for the operation.
    user_id: str
    groups: Sequence[str] = ()
    everything: bool = False
    state: str = State.VISIBLE
    until: str | None = None
    up_to_seq: int | None = None
    reached: Sequence[str] = ()  # This is the place of the last one dealt with.
    tenant: str | None = None  # It narrows `everything`, and that tenant's count is then the answer.
    types: Sequence[str] = ()  # They narrow `everything`.


class _Unarchived(NamedTuple):
    id: UUID
    seq: int
    state: str = State.VISIBLE
    due_at: datetime | None = None


class _Operation(NamedTuple):
    states: Sequence[str]  # It applies to notifications in these states.
    apply: Callable[[InboxChange, list[Notification]], None]  # It runs with the user's room locked.
    wanting: Q = Q()  # It would change these.
    leaving: Q | None = None  # It takes these out of the count.
    joining: Q | None = None  # It adds these to the count.


def make(change: InboxChange, *, ids: Sequence[UUID] = ()) -> int:
    """Returns the unread count that follows from the whole change, even if a worker has yet to finish it."""
    large = _begin(change, ids)
    if large is None:
        return unread_count(change.user_id, tenant=change.tenant)
    operation, left = _OPERATIONS[change.action], _members(large).filter(visibility.ALLOWED)
    with snapshot(), without_timeout():
        leaving, joining = (
            0 if state is None else left.filter(state).count()
            for state in (operation.leaving, operation.joining)
        )
        return unread_count(change.user_id, tenant=change.tenant) - leaving + joining


@atomic
def _begin(change: InboxChange, ids: Sequence[UUID]) -> InboxChange | None:
    room, operation = user_room(change.user_id), _OPERATIONS[change.action]
    head = log.lock([room])[room].seq
    change = change._replace(up_to_seq=head if change.up_to_seq is None else min(change.up_to_seq, head))
    if ids:  # They are read by id alone, so that no planner prefers to walk this user's whole inbox.
        named = Notification.objects.filter(id__in=among(ids, "uuid")).only(*removal.BARE)
        found = named.annotate(is_wanted=Q(operation.wanting, state__in=operation.states)).order_by("id")
        if own := [
            notification
            for notification in found
            if notification.user_id == change.user_id and notification.is_wanted  # type: ignore[attr-defined]
        ]:
            operation.apply(change, [*own])
    if (change.groups or change.everything) and change.state in operation.states:
        return change if _next_part.begin_in_turn(room, change._asdict()) else None
    return None


@bulk.kind("change_inbox")
def _next_part(state: Json) -> Json | None:
    change, size = InboxChange(**state), settings.BELFRY_CHUNK_SIZE
    if not log.lock_existing([user_room(change.user_id)]):
        return None  # The user has been erased.
    members = _members(change).only(*removal.BARE, "visible_at").order_by(*ORDER)
    found = list((members.filter(beyond(ORDER, change.reached)) if change.reached else members)[: size + 1])
    if part := found[:size]:
        _OPERATIONS[change.action].apply(change, sorted(part, key=lambda notification: notification.id))
    if len(found) > size:
        return change._replace(reached=[part[-1].visible_at.isoformat(), str(part[-1].id)])._asdict()
    # Each part has told the devices that all of them have changed. One more look makes sure of it.
    return change._replace(reached=())._asdict() if change.reached and change.everything else None


def _members(change: InboxChange) -> QuerySet[Notification]:
    rows = Notification.objects.filter(
        _OPERATIONS[change.action].wanting, user=change.user_id, state=change.state, seq__lte=change.up_to_seq
    )
    rows = rows.filter(tenant=change.tenant) if change.tenant else rows
    rows = rows.filter(content__type__in=change.types) if change.types else rows
    return rows if change.everything else rows.filter(group__in=change.groups)


def _read(change: InboxChange, chosen: list[Notification]) -> None:
    _rows(chosen).update(read_at=timezone.now())
    events.emit(_naming(events.READ, change, chosen))
    follow_ups.on_read(chosen)


def _seen(change: InboxChange, chosen: list[Notification]) -> None:
    _rows(chosen).update(seen_at=timezone.now())
    events.emit([event._replace(unread=0, tenants={}) for event in _naming(events.SEEN, change, chosen)])


def _unread(change: InboxChange, chosen: list[Notification]) -> None:
    _rows(chosen).update(read_at=None, seen_at=timezone.now())
    events.emit([_updated(notification, 1) for notification in chosen if notification.state == State.VISIBLE])


def _put_away(change: InboxChange, chosen: list[Notification]) -> None:
    state = State.SNOOZED if change.until else State.ARCHIVED
    _rows(chosen).update(state=state, due_at=change.until)
    events.emit(events.leaving_the_count(events.REMOVED, chosen, reason=state))
    follow_ups.on_removed(chosen, state)


def _unarchive(change: InboxChange, chosen: list[Notification]) -> None:
    seqs = events.emit([_updated(notification, notification.read_at is None) for notification in chosen])
    # With a new seq, a read-all that was meant for a list without them passes them by.
    seq = max(seqs)
    writes.update([_Unarchived(notification.id, seq) for notification in chosen])


def _delete(change: InboxChange, chosen: list[Notification]) -> None:
    """One whose required email is still to go only leaves the lists."""
    awaited = set(follow_ups.awaited(chosen))
    removal.remove(
        [notification for notification in chosen if notification.id not in awaited], Reason.DELETED
    )
    if kept := [notification for notification in chosen if notification.id in awaited]:
        _rows(kept).update(state=State.UNLISTED, due_at=None)
        events.emit(events.leaving_the_count(events.REMOVED, kept, reason=Reason.DELETED))


def _naming(event: str, change: InboxChange, chosen: list[Notification]) -> list[events.Change]:
    if change.everything and not (change.tenant or change.types):
        data = {"up_to_seq": change.up_to_seq}
        return [events.Change(change.user_id, event, data, -len(chosen), events.tenants_losing(chosen))]
    return events.leaving_the_count(event, chosen)


def _rows(notifications: Sequence[Notification]) -> QuerySet[Notification]:
    return Notification.objects.filter(
        id__in=among([notification.id for notification in notifications], "uuid")
    )


def _updated(notification: Notification, unread: int) -> events.Change:
    return events.about(events.UPDATED, notification, unread=unread)


_OPERATIONS = {
    "read": _Operation(_LISTED, _read, _UNREAD, leaving=_COUNTED),
    "seen": _Operation([State.VISIBLE], _seen, _UNREAD & Q(seen_at=None)),
    "unread": _Operation(_LISTED, _unread, ~_UNREAD, joining=Q(state=State.VISIBLE)),
    "archive": _Operation([State.VISIBLE, State.SNOOZED], _put_away, leaving=_COUNTED),
    "snooze": _Operation(_LISTED, _put_away, leaving=_COUNTED),
    "unarchive": _Operation([State.ARCHIVED, State.SNOOZED], _unarchive, joining=_UNREAD),
    "delete": _Operation([*_LISTED, State.HELD], _delete, leaving=_COUNTED),
}
