"""Receipt frames. Positions that moved wait on their rows, and leave together once a second."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from chat import metrics
from chat.models import Member
from core.db import sql
from core.db.batches import batched
from core.db.transactions import after_commit, atomic
from realtime.events import log, publishing
from realtime.events.frames import frame
from realtime.names import CHAT, id_of, kind_of
from realtime.registry import Arrival, Greeting, Head

SWEEP_INTERVAL = 0.25
_CHATS_AT_ONCE = 200
# At 140 bytes for the longest id, both kinds together stay well inside a socket's queue.
_POSITIONS_ON_CONNECT = 5000
_ARRIVALS_AT_ONCE = 25  # each may have that many rows


class Receipt(NamedTuple):
    event: str
    position: str
    told: str


class _Progress(NamedTuple):
    """How far one member has come in one chat."""

    room: str
    user_id: str
    delivered_seq: int
    seen_seq: int


_RECEIPTS = (
    Receipt("chat:delivered", "delivered_seq", "told_delivered_seq"),
    Receipt("chat:read", "seen_seq", "told_seen_seq"),
)

_UNTOLD = """
    SELECT chat_id FROM (SELECT DISTINCT chat_id FROM chat_member WHERE {position} > {told} {only}) AS untold
    WHERE NOT EXISTS (
        SELECT 1 FROM chat_receiptclock WHERE chat_id = untold.chat_id AND event = %s AND told_at > %s
    )
"""
_CLAIM_CLOCKS = """
    INSERT INTO chat_receiptclock AS clock (chat_id, event, told_at)
    SELECT value, %s, %s FROM {chats} AS chats WHERE true ORDER BY value
    ON CONFLICT (chat_id, event) DO UPDATE SET told_at = excluded.told_at WHERE clock.told_at <= %s
    RETURNING chat_id
"""
# A row that is being written is skipped: it is still untold afterwards, so the sweep finds it.
_TAKE_POSITIONS = """
    UPDATE chat_member SET {told} = {position}
    WHERE id IN (SELECT id FROM chat_member WHERE chat_id IN {chats} AND {position} > {told} {lock})
    RETURNING chat_id, user_id, {position}
"""
_LATEST = """
    SELECT arrival, room, user_id, delivered_seq, seen_seq FROM (
        SELECT asked.arrival, asked.room, other.user_id, other.delivered_seq, other.seen_seq,
               row_number() OVER (PARTITION BY asked.arrival ORDER BY other.moved_at DESC) AS place
        FROM {asked} AS asked
        JOIN realtime_room AS room ON room.key = asked.room AND room.member_count <= %s
        JOIN chat_chat AS chat ON chat.room_id = room.key
        JOIN chat_member AS other ON other.chat_id = chat.id
        WHERE other.user_id <> asked.user_id AND other.delivered_seq > 0 AND other.moved_at >= %s
    ) AS moved WHERE place <= %s ORDER BY arrival, place
"""


def tell(chat_ids: Collection[UUID] | None = None) -> None:
    """Sends the positions that have moved, in those chats that have been quiet. The sweep names no chats."""
    source, ids = sql.column(chat_ids or (), "uuid")
    only, among = ("", []) if chat_ids is None else (f"AND chat_id IN {source}", [ids])
    for receipt in _RECEIPTS:
        query = _UNTOLD.format(**receipt._asdict(), only=only)
        quiet = sql.fetch(query, [*among, receipt.event, timezone.now() - _interval()])
        for batch in batched((chat_id for (chat_id,) in quiet), _CHATS_AT_ONCE):
            _tell(receipt, batch)


def on_subscribing(user_id: str, head: Head) -> list[bytes]:
    if kind_of(head.room) != CHAT:
        return []
    members = Member.objects.filter(
        chat__room=head.room,
        chat__room__member_count__lte=settings.BELFRY_CHAT_RECEIPT_GROUP_SIZE,
        delivered_seq__gt=0,
    )
    rows = members.values_list("chat__room", "user", "delivered_seq", "seen_seq")
    return list(_frames(map(_Progress._make, rows), chats=1))


def on_arriving(arrivals: Sequence[Arrival]) -> list[Greeting]:
    """A cursor does not say which receipts its device has missed, so it gets the latest, up to a bound."""
    return [
        Greeting(frames=list(_frames(latest, chats=settings.BELFRY_CHAT_RECEIPTS_ON_CONNECT)))
        for batch in batched(arrivals, _ARRIVALS_AT_ONCE)
        for latest in _latest_for_each(batch)
    ]


def _latest_for_each(arrivals: Sequence[Arrival]) -> list[list[_Progress]]:
    """Takes one query. With one for each arrival, the clients of a dead server would time out waiting."""
    latest: list[list[_Progress]] = [[] for _ in arrivals]
    if asked := [
        (index, arrival.user.id, room)
        for index, arrival in enumerate(arrivals)
        for room in arrival.heads
        if arrival.cursors and kind_of(room) == CHAT
    ]:
        source, rows = sql.table(asked, arrival="bigint", user_id="text", room="text")
        since = timezone.now() - timedelta(seconds=settings.BELFRY_EVENT_RETENTION)
        params = [rows, settings.BELFRY_CHAT_RECEIPT_GROUP_SIZE, since, _POSITIONS_ON_CONNECT]
        for index, *progress in sql.fetch(_LATEST.format(asked=source), params):
            latest[index].append(_Progress._make(progress))
    return latest


@atomic
def _tell(receipt: Receipt, chat_ids: Collection[UUID]) -> None:
    now = timezone.now()
    source, ids = sql.column(chat_ids, "uuid")
    claimed = sql.fetch(_CLAIM_CLOCKS.format(chats=source), [receipt.event, now, ids, now - _interval()])
    source, ids = sql.column((chat_id for (chat_id,) in claimed), "uuid")
    take = _TAKE_POSITIONS.format(**receipt._asdict(), chats=source, lock=sql.for_update(skip_locked=True))
    by_room: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for chat_id, user_id, seq in sql.fetch(take, [ids]):
        by_room[f"{CHAT}:{UUID(str(chat_id))}"][user_id] = seq
    after_commit(_publish, receipt.event, by_room)


def _publish(event: str, by_room: dict[str, dict[str, int]]) -> None:
    source, keys = sql.column(by_room)
    small = f"SELECT {log.HEAD} FROM realtime_room WHERE key IN {source} AND member_count <= %s"
    heads = [Head(*row) for row in sql.fetch(small, [keys, settings.BELFRY_CHAT_RECEIPT_GROUP_SIZE])]
    publishing.to_rooms(
        [
            publishing.ephemeral(head, event, {"chat_id": id_of(head.room), "positions": by_room[head.room]})
            for head in heads
        ]
    )
    metrics.receipt_frames.labels(event).inc(len(heads))


def _frames(progresses: Iterable[_Progress], *, chats: int) -> Iterator[bytes]:
    by_room = defaultdict(list)
    for progress in progresses:
        by_room[progress.room].append(progress)
    for room, members in list(by_room.items())[:chats]:
        for receipt in _RECEIPTS:
            if positions := {
                member.user_id: seq for member in members if (seq := getattr(member, receipt.position))
            }:
                yield frame(receipt.event, {"chat_id": id_of(room), "positions": positions}, room=room)


def _interval() -> timedelta:
    return timedelta(seconds=settings.BELFRY_CHAT_RECEIPT_INTERVAL)
