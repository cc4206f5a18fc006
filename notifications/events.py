"""The inbox's events. Every change of an unread count passes through here, with the users' rooms locked."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from core.db import sql
from core.db.batches import batched
from core.jsontext import Json
from notifications.models import Notification
from realtime.events import log
from realtime.names import user_room

SOURCE = "notifications"

CREATED = "notification"
UPDATED = "notification:updated"
READ = "notifications:read"
SEEN = "notifications:seen"
REMOVED = "notifications:removed"

_IDS_PER_EVENT = 1000


class Change(NamedTuple):
    user_id: str
    event: str
    data: Json  # for CREATED and UPDATED, only the id: the rest is rendered when it is sent
    unread: int = 0  # what it adds to the count
    shown: Callable[[], Json] | None = None
    due: float = 0  # as in log.NewEvent


def lock(user_ids: Iterable[str]) -> None:
    """Pass only users who exist, since this makes their rooms."""
    if rooms := {user_room(user_id) for user_id in user_ids}:
        log.lock(rooms)


def emit(changes: Sequence[Change]) -> list[int]:
    """Each event carries the count that follows from it. Returns their seqs, in order."""
    if not changes:
        return []
    added: Counter[str] = Counter()
    for change in changes:
        added[change.user_id] += change.unread
    counts = {user_id: count - added[user_id] for user_id, count in add_unread(added).items()}
    new = []
    for user_id, event, data, unread, shown, due in changes:
        counts[user_id] = count = counts[user_id] + unread
        new.append(
            log.NewEvent(
                user_room(user_id),
                event,
                {**data, "unread_count": count},
                SOURCE if event in {CREATED, UPDATED} else "",
                shown and partial(_with_count, shown, count),
                due,
            )
        )
    return log.append(new)


def add_unread(added: Mapping[str, int]) -> dict[str, int]:
    """Returns the new counts."""
    source, rows = sql.table(added.items(), user_id="text", added="bigint")
    return dict(
        sql.fetch(
            f"""INSERT INTO notifications_inbox AS inbox (user_id, unread_count)
                SELECT user_id, added FROM {source} AS new WHERE true
                ON CONFLICT (user_id) DO UPDATE SET unread_count = inbox.unread_count + excluded.unread_count
                RETURNING user_id, unread_count""",
            [rows],
        )
    )


def leaving_the_count(event: str, notifications: Iterable[Notification], **more: object) -> list[Change]:
    """Events that list these, as they were before being read or removed, for each of their users."""
    by_user: defaultdict[str, list[Notification]] = defaultdict(list)
    for each in notifications:
        by_user[each.user_id].append(each)
    return [
        Change(
            user_id,
            event,
            {
                "ids": [each.id for each in batch],
                "groups": sorted({each.group for each in batch if each.group}),
                **more,
            },
            -sum(each.counts_as_unread for each in batch),
        )
        for user_id, theirs in by_user.items()
        for batch in batched(theirs, _IDS_PER_EVENT)
    ]


def _with_count(shown: Callable[[], Json], count: int) -> Json:
    return {**shown(), "unread_count": count}
