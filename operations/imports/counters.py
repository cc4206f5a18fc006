"""Checks stored counts against the rows that they count."""

from collections.abc import Iterator

from core.db import sql
from core.db.transactions import atomic
from notifications import services
from realtime.events import log
from realtime.models import Membership, Room

_MISCOUNTED_ROOMS = """
    SELECT key, member_count, actual FROM (
        SELECT key, member_count,
               (SELECT count(*) FROM realtime_membership WHERE room_id = room.key) AS actual
        FROM realtime_room AS room WHERE root_id IS NOT NULL
    ) AS counted WHERE member_count <> actual
"""


def recount(*, repair: bool) -> Iterator[tuple[str, int, int]]:
    """Yields what is wrong, with its stored and its true count."""
    for user_id, (stored, actual) in (services.recount() if repair else services.miscounted()).items():
        yield f"Unread notifications of {user_id!r}", stored, actual
    for room, stored, actual in sql.fetch(_MISCOUNTED_ROOMS):
        if repair:
            _repair_room(room)
        yield f"Members of {room!r}", stored, actual


@atomic
def _repair_room(room: str) -> None:
    log.lock([room])
    Room.objects.filter(key=room).update(member_count=Membership.objects.filter(room=room).count())
