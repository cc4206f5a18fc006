"""Keeps sends in the order in which they were accepted, for each user whom they list.

A send's number gives that order among the sends of its priority and its `send_at`. A worker leaves out each
user whom an earlier one of those still lists, and puts the send back behind that one. What a send still lists
changes in the same commit as its notifications, so this takes no lock.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from core.db import sql
from core.db.rows import time_from_text
from notifications import events
from notifications.engine.planning import Part
from notifications.models import Send

# Those who wait for a long send look again when it should be done, and at least once a second.
# Each send that came in between adds to the pause, or a crowd's looks would slow down what it waits for.
_SECONDS_FOR_A_RECIPIENT, _SECONDS_FOR_A_SEND, _LONGEST_PAUSE = 4e-5, 5e-4, 1.0
# A worker that has had one chunk for this long may be frozen, so those behind it make way for others.
_PATIENCE, _PAUSE_BEHIND_FROZEN = timedelta(seconds=1), 0.25
# A hundred busy users mean that another batch has them, which should be done within a few claims.
_CROWD, _CLAIMS_BEHIND_A_CROWD = 100, 8

# A send to a room or to everyone has `reached` by the time that it lists anyone.
_UNFINISHED = """
    send.priority = queue.priority AND send.send_at {same_time} AND send.due_at IS NOT NULL
    AND send.reached = '' AND send.number NOT IN (SELECT value FROM own)
"""
# Unlike `=`, BETWEEN leaves `send_at` in the ORDER BY, which only the index `send_in_order` can then give.
_SAME_TIME = {False: "IS NULL", True: "BETWEEN queue.send_at AND queue.send_at"}
_FIRST = """
    WITH own AS {own} SELECT position, (
        SELECT number FROM notifications_send AS send WHERE {unfinished} ORDER BY send_at, number LIMIT 1
    ) FROM {queues} AS queue
"""
# A page is sorted, so its ends tell whether it needs reading. An erased user's id is blank.
# `IS TRUE` keeps PostgreSQL from making a join, in which it would hash those asked for anew for each list.
_STILL_LISTED = """
    WITH own AS {own}, asked AS MATERIALIZED {asked}, earlier AS MATERIALIZED (
        SELECT position, id, number, lane, due_at, recipients,
               total - online - offline - deduplicated - skipped - held AS remaining
        FROM {queues} AS queue JOIN notifications_send AS send
          ON {unfinished} AND send.number >= queue.first AND send.number < queue.last
    ), pages AS MATERIALIZED (
        SELECT position, number, lane, due_at, remaining, user_ids,
               {first_id} AS first_id, {last_id} AS last_id
        FROM earlier JOIN notifications_recipientpage AS page ON page.send_id = earlier.id
    ), lists AS (
        SELECT position, number, lane, due_at, remaining, recipients AS user_ids FROM earlier
        UNION ALL SELECT position, number, lane, due_at, remaining, user_ids FROM pages
        WHERE EXISTS (SELECT 1 FROM asked WHERE value >= first_id AND (value <= last_id OR last_id = ''))
    )
    SELECT position, listed.value, min(number), max(lane), CAST(max(due_at) AS text), max(remaining)
    FROM lists, {elements}(user_ids) AS listed WHERE (listed.value IN (SELECT value FROM asked)) IS TRUE
    GROUP BY position, listed.value
"""
_POSTGRESQL = {
    "first_id": '(user_ids ->> 0) COLLATE "C"',
    "last_id": '(user_ids ->> -1) COLLATE "C"',
    "elements": "jsonb_array_elements_text",
}
_SQLITE = {
    "first_id": "json_extract(user_ids, '$[0]')",
    "last_id": "json_extract(user_ids, '$[#-1]')",
    "elements": "json_each",
}


class Wait(NamedTuple):
    """Some of a part's users must wait. In this lane and at this time, the send is behind what they await."""

    user_ids: set[str]
    lane: int
    due_at: datetime


class _Queue(NamedTuple):
    priority: int
    send_at: datetime | None


class _Ahead(NamedTuple):
    """The unfinished sends of one queue that list one user."""

    first: int
    lane: int
    due_at: str
    remaining: int  # The longest of them has this many recipients left.


# For each lane, this is the send that this process last found in its way, and since when.
_in_the_way: dict[int, tuple[int, datetime]] = {}
# For each lane, this counts this process's claims in a row that found a crowd busy.
_crowded_claims: dict[int, int] = {}


def waits(parts: Sequence[Part]) -> dict[int, Wait]:
    """Returns who must wait, by the number of their send.

    The parts do not wait for each other. So the caller delivers them in the order of their numbers, and
    passes a send that it cannot finish in this chunk alone.
    """
    listed = [part for part in parts if part.send.is_listed and part.user_ids]
    ahead: dict[tuple[_Queue, str], _Ahead] = {}
    for is_scheduled in {bool(send.send_at) for send, _ in listed}:
        ahead |= _ahead_of([part for part in listed if bool(part.send.send_at) == is_scheduled], is_scheduled)
    found = {}
    for send, user_ids in listed if ahead else ():
        queue = _Queue(send.priority, send.send_at)
        blocked = {
            user_id: theirs
            for user_id in user_ids
            if user_id and (theirs := ahead.get((queue, user_id))) and theirs.first < send.number
        }
        if blocked:
            found[send.number] = _behind(send, blocked)
    if found:
        _make_way_if_frozen(found, listed[0].send.lane, min(theirs.first for theirs in ahead.values()))
    return found


def may_keep_place(sends: Sequence[Send], busy: Collection[str]) -> bool:
    """Returns whether the sends for busy users stay at the head of their lane.

    If a crowd's sends went to its end, each later send for those users would have to follow them there.
    """
    lane, is_crowd = sends[0].lane, len(sends) > 1 and len(busy) >= _CROWD
    _crowded_claims[lane] = _crowded_claims.get(lane, 0) + 1 if is_crowd else 0
    return 0 < _crowded_claims[lane] <= _CLAIMS_BEHIND_A_CROWD


def _ahead_of(parts: Sequence[Part], is_scheduled: bool) -> dict[tuple[_Queue, str], _Ahead]:
    last: dict[_Queue, int] = {}
    for send, _ in parts:
        queue = _Queue(send.priority, send.send_at)
        last[queue] = max(send.number, last.get(queue, 0))
    queues = list(last)
    own, numbers = sql.column((send.number for send, _ in parts), "bigint")
    unfinished = _UNFINISHED.format(same_time=_SAME_TIME[is_scheduled])
    columns: dict[str, sql.Kind] = {"position": "bigint", "priority": "bigint", "send_at": "timestamptz"}

    source, rows = sql.table(((position, *queue) for position, queue in enumerate(queues)), **columns)
    firsts = sql.fetch(_FIRST.format(own=own, queues=source, unfinished=unfinished), [numbers, rows])
    spans = [
        (n, *queues[n], first, last[queues[n]]) for n, first in firsts if first and first < last[queues[n]]
    ]
    if not spans:
        return {}

    source, rows = sql.table(spans, **columns, first="bigint", last="bigint")
    asked, ids = sql.column({user_id for _, user_ids in parts for user_id in user_ids})
    dialect = _POSTGRESQL if sql.is_postgresql() else _SQLITE
    query = _STILL_LISTED.format(own=own, asked=asked, queues=source, unfinished=unfinished, **dialect)
    return {
        (queues[n], user_id): _Ahead(*rest) for n, user_id, *rest in sql.fetch(query, [numbers, ids, rows])
    }


def _behind(send: Send, blocked: Mapping[str, _Ahead]) -> Wait:
    """Sends that are due at the same time go by number. So a backlog for one user keeps its order."""
    assert send.due_at is not None
    times = [send.due_at, *map(time_from_text, {ahead.due_at for ahead in blocked.values()})]
    if (remaining := max(ahead.remaining for ahead in blocked.values())) > settings.BELFRY_CHUNK_SIZE:
        between = send.number - min(ahead.first for ahead in blocked.values())
        pause = remaining * _SECONDS_FOR_A_RECIPIENT + between * _SECONDS_FOR_A_SEND
        pause = min(max(pause, events.BUSY_PAUSE), _LONGEST_PAUSE)
        times.append(timezone.now() + timedelta(seconds=pause))
    return Wait(set(blocked), max(send.lane, *(ahead.lane for ahead in blocked.values())), max(times))


def _make_way_if_frozen(found: dict[int, Wait], lane: int, first: int) -> None:
    now = timezone.now()
    if _in_the_way.get(lane, (0, now))[0] != first:
        _in_the_way[lane] = first, now
    elif now - _in_the_way[lane][1] > _PATIENCE:
        later = now + timedelta(seconds=_PAUSE_BEHIND_FROZEN)
        found |= {number: wait._replace(due_at=max(wait.due_at, later)) for number, wait in found.items()}
