"""Counts who is in each place on this server, stores that for the others, and reads theirs.

A place is a channel, or stands for a user being signed in.
"""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

from core.backends.redis import RedisDownError
from core.db.batches import batched
from pusher_protocol.gateway.connection import Member
from pusher_protocol.services.occupancy import Share, shares, total
from realtime.events import layer
from realtime.gateway.threads import Threads
from realtime.leases import leases
from realtime.leases.shares import News

T = TypeVar("T")

MOVED = "pusher:moved"  # This is the type of a message on the channel layer.

# After Redis was away or has lost its data, the other servers get this many seconds to store theirs again.
_DOUBT = 3
_PLACES_AT_ONCE = 500


class Changes(NamedTuple):
    places: set[str]  # These are followed, and their members may be others now.
    server_left: bool = False


class Census:
    def __init__(self, server_id: str) -> None:
        self._server_id = server_id
        self._thread = Threads("pusher-census", 1)
        self._sockets: Counter[str] = Counter()
        self._own: dict[str, dict[str, str]] = {}
        self._own_sockets: Counter[tuple[str, str]] = Counter()  # This counts by place and user.
        self._followers: Counter[str] = Counter()
        self._theirs: dict[str, Mapping[str, str]] = {}
        self._moved: set[str] = set()
        self._unstored: set[str] = set()
        self._stale: set[str] = set()
        self._others: Sequence[str] = ()  # These are the other servers.
        self._has_shares = False
        self._in_doubt_until = 0.0

    @property
    def is_idle(self) -> bool:
        return not (self._sockets or self._moved or self._unstored)

    def enter(self, place: str, member: Member | None) -> None:
        self._sockets[place] += 1
        if member:
            self._own.setdefault(place, {}).setdefault(member.user_id, member.info)
            self._own_sockets[place, member.user_id] += 1
        self._moved.add(place)

    def leave(self, place: str, member: Member | None) -> None:
        if member and _was_last(self._own_sockets, (place, member.user_id)):
            del self._own[place][member.user_id]
        if _was_last(self._sockets, place):
            self._own.pop(place, None)
        self._moved.add(place)

    def follow(self, place: str) -> None:
        """Has the other servers' members read by the next `sync`, and kept current after it."""
        self._followers[place] += 1
        if place not in self._theirs:
            self._stale.add(place)

    def unfollow(self, place: str) -> None:
        if _was_last(self._followers, place):
            self._theirs.pop(place, None)

    def members(self, place: str) -> dict[str, str]:
        return {**self._theirs.get(place, {}), **self._own.get(place, {})}

    def has_capacity(self, place: str, user_id: str, most: int) -> bool:
        theirs, own = self._theirs.get(place, {}), self._own.get(place, {})
        if len(theirs) + len(own) < most or user_id in own or user_id in theirs:
            return True
        return len(own.keys() | theirs.keys()) < most

    async def sync(self) -> Changes:
        """While Redis is down, the other servers' members stay as they were last read."""
        moved, self._moved = self._moved, set()
        self._unstored |= moved
        changed, earlier = moved & self._followers.keys(), self._others
        try:
            await self._exchange()
            await self._read_theirs(changed)
        except RedisDownError:
            self._in_doubt_until = time.monotonic() + _DOUBT
        return Changes(changed, server_left=not set(earlier) <= set(self._others))

    async def _exchange(self) -> None:
        own = {
            place: Share(self._sockets[place], dict(self._own.get(place, {})))
            if place in self._sockets
            else None
            for place in self._unstored
        }
        news, others = await self._thread.run(self._swap, own)
        self._unstored = self._sockets.keys() - own.keys() if news.forgotten else set()
        if news.forgotten and self._has_shares:
            self._in_doubt_until = time.monotonic() + _DOUBT
        self._stale.update(self._followers if news.forgotten or others != self._others else news.changed)
        self._others, self._has_shares = others, bool(self._sockets)
        if others and any(place in self._own for place in own):
            layer.send(layer.ALL_SERVERS, {"type": MOVED, "server": self._server_id})

    def _swap(self, own: Mapping[str, Share | None]) -> tuple[News, list[str]]:
        others = [server for server in leases().servers() if server != self._server_id]
        return shares().exchange(self._server_id, own), others

    async def _read_theirs(self, changed: set[str]) -> None:
        self._stale &= self._followers.keys()
        for places in batched(list(self._stale), _PLACES_AT_ONCE):
            found = await self._thread.run(shares().read, self._others, places) if self._others else {}
            in_doubt = time.monotonic() < self._in_doubt_until
            for place in filter(self._followers.__contains__, places):
                members = total(found.get(place, ())).members
                if in_doubt:
                    members = {**self._theirs.get(place, {}), **members}
                else:
                    self._stale.discard(place)
                self._theirs[place] = members
                changed.add(place)


def _was_last(counter: Counter[T], key: T) -> bool:
    counter[key] -= 1
    if counter[key]:
        return False
    del counter[key]
    return True
