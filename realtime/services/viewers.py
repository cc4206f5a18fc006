"""Who is subscribed to a room, on all servers, as each subscriber may know it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from accounts.models import User
from accounts.people.acquaintances import everyone_is_known, rooms_in_common
from accounts.selectors import describe
from core.backends.redis import RedisDownError
from core.db import sql
from core.db.transactions import after_commit
from core.text.jsontext import Json
from realtime.events.frames import room_notice
from realtime.leases import leases, viewer_shares
from realtime.leases.shares import Share
from realtime.models import Room, Visibility
from realtime.names import GUEST, user_room

MAX_LISTED = 100
_CANDIDATES = 2 * MAX_LISTED  # There are more than are listed, since some may hide.

_SHOWN = """
    SELECT {{columns}} FROM accounts_user AS person WHERE id IN {users} AND is_active
    AND NOT EXISTS (SELECT 1 FROM realtime_presence WHERE user_id = person.id AND hidden)
"""
_APART = """
    SELECT blocker_id, blocked_id FROM accounts_block WHERE blocker_id IN {users}
    UNION SELECT blocked_id, blocker_id FROM accounts_block WHERE blocked_id IN {users}
"""


@dataclass
class Listing:
    room: str
    count: int
    candidates: Collection[str]  # A change to one of these users may change it.
    people: list[Json]
    apart: Mapping[str, set[str]]  # This comes from `kept_apart`, for the candidates.
    # These come from `rooms_in_common`, for rooms where some subscribers may not know each other.
    shared_rooms: Mapping[str, set[str]] | None = None

    def __post_init__(self) -> None:
        self._for_guests, self._for_most = self._frame([]), self._frame(self.people)
        self._affected = {other for person in self.people for other in self.apart.get(person["id"], ())}

    def frame_for(self, user_id: str) -> bytes:
        if user_id == GUEST:
            return self._for_guests
        if self.shared_rooms is None and user_id not in self._affected:
            return self._for_most
        named = [person for person in self.people if self._is_named(person["id"], to=user_id)]
        return self._frame(named) if named else self._for_guests

    def _is_named(self, user_id: str, *, to: str) -> bool:
        if to in self.apart.get(user_id, ()):
            return False
        if self.shared_rooms is None or user_id == to:
            return True
        return not self.shared_rooms.get(to, set()).isdisjoint(self.shared_rooms.get(user_id, ()))

    def _frame(self, people: list[Json]) -> bytes:
        return room_notice("room:viewers", self.room, count=self.count, users=people)


def listings(shares: Mapping[str, Sequence[Share]], *, readers: Collection[str]) -> list[Listing]:
    """Makes these readers' listings from each room's shares.

    A user counts once, on however many tabs and servers.
    """
    present = {
        room: list(dict.fromkeys(user_id for share in own for user_id in share.user_ids))
        for room, own in shares.items()
    }
    candidates = {room: user_ids[: _CANDIDATES if readers else 0] for room, user_ids in present.items()}
    shown = _shown({user_id for user_ids in candidates.values() for user_id in user_ids})
    apart = kept_apart(shown)
    among_strangers = _open_to_strangers(shares) if shown else set()
    shared_rooms = rooms_in_common(shown, readers) if among_strangers else {}
    return [
        Listing(
            room=room,
            count=len(present[room]) + sum(share.guests for share in own),
            candidates=frozenset(candidates[room]),
            people=[shown[user_id] for user_id in candidates[room] if user_id in shown][:MAX_LISTED],
            apart=apart,
            shared_rooms=shared_rooms if room in among_strangers else None,
        )
        for room, own in shares.items()
    ]


def frames_for_poll(user_id: str, rooms: Sequence[str]) -> list[bytes]:
    """Returns the viewers' frames for a poll.

    One who polls sees the viewers, and is not one of them. While Redis is down they are unknown.
    """
    if rooms:
        with suppress(RedisDownError):
            shares = viewer_shares().read(leases().servers(), rooms)
            return [listing.frame_for(user_id) for listing in listings(shares, readers={user_id} - {GUEST})]
    return []


def kept_apart(user_ids: Collection[str]) -> dict[str, set[str]]:
    """Returns, for each of these users, those whom they block or are blocked by."""
    apart: defaultdict[str, set[str]] = defaultdict(set)
    if user_ids:
        source, ids = sql.column(user_ids)
        for user_id, other in sql.fetch(_APART.format(users=source), [ids, ids]):
            apart[user_id].add(other)
    return apart


def show_anew(user_ids: Collection[str]) -> None:
    """Refreshes the listings after a change to who may see these users."""
    after_commit(_touch, [user_room(user_id) for user_id in user_ids])


def _touch(rooms: Collection[str]) -> None:
    with suppress(RedisDownError):  # Each listing is also made anew from time to time.
        viewer_shares().touch(rooms)


def _open_to_strangers(rooms: Collection[str]) -> set[str]:
    """Returns the rooms whose subscribers may not know each other. Under a members-only room, they all do."""
    if everyone_is_known():
        return set()
    private = Room.objects.filter(key__in=sql.among(rooms), root__visibility=Visibility.MEMBERS)
    return set(rooms) - set(private.values_list("key", flat=True))


def _shown(user_ids: Collection[str]) -> dict[str, Json]:
    if not user_ids:
        return {}
    source, ids = sql.column(user_ids)
    return {user.id: describe(user) for user in sql.instances(User, _SHOWN.format(users=source), [ids])}
