"""Who is online. It shows only to people who share a members-only room, and not at all if hidden."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime

from django.conf import settings
from django.utils import timezone

from accounts.models import User
from core.backends.redis import RedisDownError
from core.db import sql
from core.db.transactions import after_commit, atomic
from core.text.jsontext import Json
from realtime import registry
from realtime.events import publishing
from realtime.events.frames import frame
from realtime.leases import leases
from realtime.models import Presence
from realtime.services import viewers

_SHARED_ROOMS = """
    FROM realtime_membership AS mine
    JOIN realtime_room AS room ON room.key = mine.room_id AND room.visibility = 'members'
    JOIN realtime_membership AS theirs ON theirs.room_id = mine.room_id AND theirs.user_id <> mine.user_id
    WHERE NOT mine.pending AND NOT theirs.pending AND NOT EXISTS (
        SELECT 1 FROM accounts_block WHERE blocker_id = mine.user_id AND blocked_id = theirs.user_id
    )
"""


def connected_among(user_ids: Collection[str]) -> set[str]:
    """Returns the users with an open socket, hidden or not. While Redis is down, it returns nobody."""
    return set(leases().servers_of(user_ids))


def presence_of(user_ids: Collection[str], *, viewer: User | None) -> list[Json]:
    """Leaves out those whom the viewer may not know about. A backend, with no viewer, sees all."""
    stored = Presence.objects.in_bulk(list(user_ids))
    if viewer is not None:
        source, ids = sql.column(user_ids)
        sharing = sql.fetch(
            f"""SELECT DISTINCT mine.user_id {_SHARED_ROOMS}
                AND theirs.user_id = %s AND mine.user_id IN {source}""",
            [viewer.id, ids],
        )
        hidden = {user_id for user_id, presence in stored.items() if presence.hidden}
        shown = ({user_id for (user_id,) in sharing} - hidden) | {viewer.id}
        user_ids = [user_id for user_id in user_ids if user_id in shown]
    online = leases().online_among(user_ids)
    return [
        _describe(user_id, user_id in online, stored[user_id].last_seen if user_id in stored else None)
        for user_id in user_ids
    ]


def is_hidden(user: User) -> bool:
    return Presence.objects.filter(user=user, hidden=True).exists()


@atomic
def set_hidden(*, user: User, hidden: bool) -> None:
    if is_hidden(user) != hidden:
        Presence.objects.update_or_create(user=user, defaults={"hidden": hidden})
        shown = _describe(user.id, False, None) if hidden else presence_of([user.id], viewer=None)[0]
        after_commit(_tell_peers, {user.id: shown})
        viewers.show_anew([user.id])


def note_poll(user: User) -> None:
    with suppress(RedisDownError):
        if leases().polled(user.id):
            announce([user.id], online=True)


def announce(user_ids: Sequence[str], *, online: bool) -> None:
    now = timezone.now()
    source, ids = sql.column(user_ids)
    recorded = sql.fetch(
        f"""INSERT INTO realtime_presence (user_id, last_seen)
            SELECT id, %s FROM accounts_user WHERE id IN {source} ORDER BY id
            ON CONFLICT (user_id) DO UPDATE SET last_seen = excluded.last_seen RETURNING user_id, hidden""",
        [now, ids],
    )
    _tell_peers({user_id: _describe(user_id, online, now) for user_id, hidden in recorded if not hidden})
    registry.presence_changed([user_id for user_id, _ in recorded], online)


def _tell_peers(changes: dict[str, Json]) -> None:
    """Tells peers of changes in presence.

    Each peer hears once, however many rooms they share. In a large room that would be members² frames.
    """
    if not changes:
        return
    source, ids = sql.column(changes)
    pairs = sql.fetch(
        f"""SELECT DISTINCT mine.user_id, theirs.user_id {_SHARED_ROOMS}
            AND room.member_count <= %s AND mine.user_id IN {source}""",
        [settings.BELFRY_PRESENCE_ROOM_SIZE, ids],
    )
    frames = {user_id: frame("presence", shown) for user_id, shown in changes.items()}
    publishing.to_users((peer_id, frames[user_id]) for user_id, peer_id in pairs)


def _describe(user_id: str, online: bool, last_seen: datetime | None) -> Json:
    return {"user_id": user_id, "online": online, "last_seen": last_seen}
