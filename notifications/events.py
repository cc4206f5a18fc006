"""The inbox's events. Every change of an unread count passes through here, with the users' rooms locked."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from core.db import sql
from core.db.batches import batched
from core.text.jsontext import Json
from notifications.models import Notification
from realtime.events import log
from realtime.names import user_room
from realtime.registry import Position

SOURCE = "notifications"

CREATED = "notification"
UPDATED = "notification:updated"
READ = "notifications:read"
SEEN = "notifications:seen"
REMOVED = "notifications:removed"

# Seconds after which a batch comes back for the users whose rooms were locked.
BUSY_PAUSE = 0.03

_IDS_PER_EVENT = 1000
_COUNT_FOR_TENANTS = """
    INSERT INTO notifications_tenantinbox AS old (user_id, tenant, unread_count)
    SELECT * FROM {new} AS new WHERE true
    ON CONFLICT (user_id, tenant) DO UPDATE SET unread_count = old.unread_count + excluded.unread_count
    RETURNING user_id, tenant, unread_count
"""
_HAS_ROOM = """
    SELECT id, EXISTS (SELECT 1 FROM realtime_room WHERE key = 'user:' || person.id)
    FROM accounts_user AS person WHERE id IN {ids}
"""


class Change(NamedTuple):
    user_id: str
    event: str
    data: Json  # For CREATED and UPDATED it has only the id. The rest is rendered when it is sent.
    unread: int = 0  # It adds this to the user's count.
    tenants: Mapping[str, int] = MappingProxyType({})  # It adds these to the tenants' counts.


def about(event: str, notification: Notification, *, unread: int = 0) -> Change:
    """Returns a CREATED or an UPDATED event for the notification."""
    tenants = {notification.tenant: unread} if notification.tenant and unread else {}
    return Change(notification.user_id, event, {"id": notification.id}, unread, tenants)


def lock(user_ids: Iterable[str]) -> None:
    """Pass only users who exist, since this makes their rooms."""
    if rooms := {user_room(user_id) for user_id in user_ids}:
        log.lock(rooms)


class Unlocked(NamedTuple):
    busy: set[str]  # Another transaction has their rooms.
    unknown: set[str]


def lock_free(user_ids: Collection[str]) -> Unlocked:
    """Locks the rooms that are free, since a batch must not wait for one member. Returns the other users."""
    if not (missed := _not_locked(user_ids)):
        return Unlocked(set(), set())
    source, ids = sql.column(missed)
    has_room = dict(sql.fetch(_HAS_ROOM.format(ids=source), [ids]))
    busy = {user_id for user_id in has_room if has_room[user_id]}
    if roomless := has_room.keys() - busy:
        log.create_implicit([*map(user_room, roomless)])
        busy |= _not_locked(roomless)
    return Unlocked(busy, missed.difference(has_room))


def _not_locked(user_ids: Collection[str]) -> set[str]:
    rooms = {user_room(user_id): user_id for user_id in user_ids}
    return {rooms[room] for room in rooms.keys() - log.lock_existing(rooms, only_free=True)}


def emit(changes: Sequence[Change]) -> list[int]:
    """Each event carries the count that follows from it. Returns their seqs, in order."""
    positions = log.number(
        [user_room(change.user_id) for change in changes], [change.unread for change in changes]
    )
    counts = count_for_tenants([(change.user_id, change.tenants) for change in changes])
    new = [
        log.NewEvent(
            room=position.room,
            name=change.event,
            data={**change.data, "unread_count": position.unread_count}
            | ({"tenant_counts": own} if own else {}),
            source=SOURCE if change.event in {CREATED, UPDATED} else "",
        )
        for change, position, own in zip(changes, positions, counts, strict=True)
    ]
    log.store(new, positions)
    return [position.seq for position in positions]


def number_new(user_ids: Iterable[str]) -> list[Position]:
    """Counts one new notification for each, whose row will be its event."""
    rooms = [*map(user_room, user_ids)]
    return log.number(rooms, [1] * len(rooms))


def count_for_tenants(steps: Sequence[tuple[str, Mapping[str, int]]]) -> list[dict[str, int]]:
    """Each step adds to some of one user's counts. Returns those counts as they stand after each."""
    flat = [(user_id, tenant, number) for user_id, tenants in steps for tenant, number in tenants.items()]
    counts = iter(add_for_tenants(flat))
    return [{tenant: next(counts) for tenant in tenants} for _, tenants in steps]


def add_for_tenants(steps: Sequence[tuple[str, str, int]]) -> list[int]:
    """Adds each number to one user's count for one tenant. Returns the count as it stands after each."""
    if not steps:
        return []
    added: dict[tuple[str, str], int] = {}
    for user_id, tenant, number in steps:
        added[user_id, tenant] = added.get((user_id, tenant), 0) + number
    source, rows = sql.table(
        ((*key, n) for key, n in added.items()), reader="text", tenant="text", added="bigint"
    )
    stored = sql.fetch(_COUNT_FOR_TENANTS.format(new=source), [rows])
    after = {(user_id, tenant): count for user_id, tenant, count in stored}
    counts = []
    for user_id, tenant, number in reversed(steps):
        counts.append(count := after[user_id, tenant])
        after[user_id, tenant] = count - number
    return counts[::-1]


def tenants_losing(notifications: Iterable[Notification]) -> dict[str, int]:
    """Returns what each tenant's count falls by, without these."""
    counted = Counter(notification.tenant for notification in notifications if notification.counts_as_unread)
    return {tenant: -number for tenant, number in counted.items() if tenant}


def add_unread(added: Mapping[str, int]) -> None:
    """Changes the users' counts without an event."""
    source, rows = sql.table(
        ((user_room(user_id), n) for user_id, n in added.items()), room="text", added="bigint"
    )
    sql.defer(
        f"""UPDATE realtime_room SET unread_count = unread_count + new.added
            FROM {source} AS new WHERE key = new.room""",
        [rows],
    )


def leaving_the_count(event: str, notifications: Iterable[Notification], **more: object) -> list[Change]:
    """Returns events that list these, as they were before being read or removed, for each of their users."""
    by_user: defaultdict[str, list[Notification]] = defaultdict(list)
    for notification in notifications:
        by_user[notification.user_id].append(notification)
    return [
        Change(
            user_id,
            event,
            {
                "ids": [notification.id for notification in batch],
                "groups": sorted({notification.group for notification in batch if notification.group}),
                **more,
            },
            -sum(notification.counts_as_unread for notification in batch),
            tenants_losing(batch),
        )
        for user_id, theirs in by_user.items()
        for batch in batched(theirs, _IDS_PER_EVENT)
    ]
