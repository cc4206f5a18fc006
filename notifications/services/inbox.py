"""What users do in their inbox. Each returns the unread count that follows.

They take notifications by `ids`, and `groups` by their keys. An id that is gone, or is another user's,
is passed over: so a repeat is harmless, and an id reveals nothing. A group stands for the members that one
list shows, which are those in `state`: deleting it from the inbox must spare what is held or archived.
"""

from collections.abc import Collection, Sequence
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from core.db import sql
from core.db.sql import among
from core.db.timeouts import without_timeout
from core.db.transactions import atomic
from core.errors import Invalid
from notifications import derived, events, hooks, removal
from notifications.models import Notification, Reason, State
from notifications.selectors import unread_count
from realtime.events import log
from realtime.names import user_room

Keys = Collection[UUID | str]

_LISTED = (State.VISIBLE, State.SNOOZED, State.ARCHIVED)


@atomic
def mark_read(*, user: User, ids: Keys = (), groups: Keys = (), state: str = State.VISIBLE) -> int:
    if chosen := [
        each for each in _lock_and_pick(user, ids, groups, state, *_LISTED) if each.read_at is None
    ]:
        _rows(chosen).update(read_at=timezone.now())
        events.emit(events.leaving_the_count(events.READ, chosen))
        hooks.read(removal.refs(chosen))
    return unread_count(user.id)


@atomic
def mark_all_read(*, user: User, up_to_seq: int | None = None) -> int:
    """With the `seq` of the list that the user was looking at, it spares what has arrived since."""
    seq = _lock_up_to(user, up_to_seq)
    with without_timeout():
        read = sql.fetch(
            """UPDATE notifications_notification SET read_at = %s
               WHERE user_id = %s AND state = 'visible' AND read_at IS NULL AND seq <= %s RETURNING id""",
            [timezone.now(), user.id, seq],
        )
        if read:
            events.emit([events.Change(user.id, events.READ, {"up_to_seq": seq}, -len(read))])
            hooks.read([hooks.Ref(user.id, UUID(str(each))) for (each,) in read])
    return unread_count(user.id)


@atomic
def mark_unread(*, user: User, ids: Keys = (), groups: Keys = (), state: str = State.VISIBLE) -> int:
    chosen = [each for each in _lock_and_pick(user, ids, groups, state, *_LISTED) if each.read_at]
    _rows(chosen).update(read_at=None, seen_at=timezone.now())
    events.emit([_updated(each, 1) for each in chosen if each.state == State.VISIBLE])
    return unread_count(user.id)


@atomic
def mark_seen(
    *,
    user: User,
    ids: Keys | None = None,
    groups: Keys = (),
    state: str = State.VISIBLE,
    up_to_seq: int | None = None,
) -> int:
    """Seen is "was on the screen": it leaves the unread count alone. Without ids or groups, it covers all."""
    unseen = Notification.objects.filter(user=user, state=State.VISIBLE, read_at=None, seen_at=None)
    if ids is None and not groups:
        seq = _lock_up_to(user, up_to_seq)
        unseen, told = unseen.filter(seq__lte=seq), [events.Change(user.id, events.SEEN, {"up_to_seq": seq})]
    else:
        chosen = _lock_and_pick(user, ids or (), groups, state, State.VISIBLE)
        unseen &= _rows(chosen)
        told = [change._replace(unread=0) for change in events.leaving_the_count(events.SEEN, chosen)]
    with without_timeout():
        if unseen.update(seen_at=timezone.now()):
            events.emit(told)
    return unread_count(user.id)


@atomic
def archive(*, user: User, ids: Keys = (), groups: Keys = (), state: str = State.VISIBLE) -> int:
    _put_away(_lock_and_pick(user, ids, groups, state, State.VISIBLE, State.SNOOZED), State.ARCHIVED, None)
    return unread_count(user.id)


@atomic
def snooze(
    *, user: User, until: datetime, ids: Keys = (), groups: Keys = (), state: str = State.VISIBLE
) -> int:
    """They come back then, unread and at the top."""
    if until <= timezone.now():
        raise Invalid.field("until", "Choose a time in the future.")
    _put_away(_lock_and_pick(user, ids, groups, state, *_LISTED), State.SNOOZED, until)
    return unread_count(user.id)


@atomic
def unarchive(*, user: User, ids: Keys = (), groups: Keys = (), state: str = State.ARCHIVED) -> int:
    """Brings archived and snoozed notifications back to their old place."""
    chosen = _lock_and_pick(user, ids, groups, state, State.ARCHIVED, State.SNOOZED)
    derived.detach([each.id for each in chosen if each.delivery_id])
    seqs = events.emit([_updated(each, each.read_at is None) for each in chosen])
    # With a new seq, a read-all that was meant for a list without them passes them by.
    _rows(chosen).update(state=State.VISIBLE, due_at=None, seq=max(seqs, default=0))
    return unread_count(user.id)


@atomic
def delete(*, user: User, ids: Keys = (), groups: Keys = (), state: str = State.VISIBLE) -> int:
    removal.remove(_lock_and_pick(user, ids, groups, state, *_LISTED, State.HELD), Reason.DELETED)
    return unread_count(user.id)


def _lock_up_to(user: User, seq: int | None) -> int:
    room = user_room(user.id)
    head = log.lock([room])[room].seq
    return head if seq is None else min(seq, head)


def _lock_and_pick(user: User, ids: Keys, groups: Keys, state: str, *allowed: str) -> list[Notification]:
    events.lock([user.id])
    picked: dict[UUID, Notification] = {}
    if ids:  # by id alone, so that no planner prefers to walk this user's whole inbox
        found = Notification.objects.filter(id__in=_uuids(ids)).only(*removal.BARE)
        picked |= {each.id: each for each in found if each.user_id == user.id and each.state in allowed}
    if groups and state in allowed:
        members = Notification.objects.filter(user=user, group__in=_uuids(groups), state=state)
        picked |= {each.id: each for each in members.only(*removal.BARE)}
    return [picked[key] for key in sorted(picked)]


def _uuids(keys: Keys) -> list[UUID]:
    valid = []
    for key in keys:
        try:
            valid.append(UUID(str(key)))
        except ValueError:
            continue
    return valid


def _rows(notifications: Sequence[Notification]) -> QuerySet[Notification]:
    return Notification.objects.filter(id__in=among([each.id for each in notifications], "uuid"))


def _updated(notification: Notification, unread: int) -> events.Change:
    return events.Change(notification.user_id, events.UPDATED, {"id": notification.id}, unread)


def _put_away(notifications: Sequence[Notification], state: str, until: datetime | None) -> None:
    if notifications:
        _rows(notifications).update(state=state, due_at=until)
        events.emit(events.leaving_the_count(events.REMOVED, notifications, reason=state))
        hooks.removed(removal.refs(notifications), state)
