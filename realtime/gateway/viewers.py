"""Tells the subscribers of rooms with viewers who else is there.

Changes are gathered, and a socket hears at most once a second. So the frames of a crowd's arrival grow with
sockets and seconds, not with the square of the crowd. In a very large room each socket hears less often.
"""

import asyncio
import math
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from core.backends.redis import RedisDownError
from core.db.batches import batched
from realtime.events.frames import on_the_wire
from realtime.gateway.feed import Feed, Subscription
from realtime.gateway.threads import Threads
from realtime.leases import leases, viewer_shares
from realtime.leases.shares import News, Share
from realtime.names import GUEST, USER, id_of, kind_of
from realtime.services.viewers import Listing, listings

PAUSE = 0.25  # This many seconds pass between two steps.

_BETWEEN_FRAMES = 1  # This many seconds pass between one socket's frames.
_REFRESH = 30  # After this many seconds a listing shows new names, and any change whose news was lost.
_ROOMS_AT_ONCE = 100
# A write costs 1, and 1 more for each KB.
_COST_OF_A_STEP = 2500  # This is the most for one room, beyond the frames of those who have just subscribed.
_COST_BETWEEN_PAUSES = 100
_NEVER = (-math.inf, b"")


@dataclass(slots=True)
class _Watched:
    """This is one room, as of its last change on this server."""

    share: Share
    told: dict[Subscription, tuple[float, bytes]]  # This is when each last heard, and what.
    listing: Listing | None = None
    refresh_at: float = 0
    # These may lack the listing. The longest wait comes first.
    owed: list[Subscription] = field(default_factory=list)


class Viewers:
    def __init__(self, server_id: str, feeds: Mapping[str, Feed]) -> None:
        self._server_id = server_id
        self._feeds = feeds
        self._thread = Threads("viewers", 1)
        self._rooms: dict[str, _Watched] = {}
        self._moved: set[str] = set()  # The subscribers of these rooms on this server have changed.
        self._unstored: set[str] = set()
        self._stale: set[str] = set()
        self._others: Sequence[str] = ()  # These are the other servers.
        self._needed = asyncio.Event()

    def note_change(self, feed: Feed) -> None:
        if feed.head.viewers or feed.room in self._rooms:
            self._moved.add(feed.room)
            self._needed.set()

    def repeat_for(self, subscription: Subscription) -> None:
        """Sends the listing again to someone who has subscribed again."""
        if watched := self._rooms.get(subscription.feed.room):
            watched.told.pop(subscription, None)
            self.note_change(subscription.feed)

    async def step(self) -> None:
        if not (self._rooms or self._unstored):
            await self._needed.wait()
        self._needed.clear()
        self._count_own()
        await self._exchange()
        for rooms in batched(list(self._stale & self._rooms.keys()), _ROOMS_AT_ONCE):
            own = {room: self._rooms[room].share for room in rooms}
            for listing in await self._thread.query(self._list, own, self._others):
                watched = self._rooms[listing.room]
                watched.listing, watched.refresh_at = listing, time.monotonic() + _REFRESH
                watched.owed = sorted(watched.told, key=lambda reader: watched.told[reader][0])
        self._stale.clear()
        await self._tell_all()

    def _count_own(self) -> None:
        moved, self._moved = self._moved, set()
        self._unstored |= moved
        self._stale |= moved
        for room in moved:
            feed, before = self._feeds.get(room), self._rooms.pop(room, None)
            if feed and feed.head.viewers:
                user_ids = [connection.user_id for connection in feed.subscriptions]
                users = [user_id for user_id in dict.fromkeys(user_ids) if user_id != GUEST]
                earlier = before.told if before else {}
                told = {reader: earlier.get(reader, _NEVER) for reader in feed.subscriptions.values()}
                self._rooms[room] = _Watched(Share(users, user_ids.count(GUEST)), told)

    async def _exchange(self) -> None:
        """Stores this server's changes, and finds the rooms whose listings are out of date."""
        own = {room: self._rooms[room].share if room in self._rooms else None for room in self._unstored}
        news, others = News(()), list[str]()
        with suppress(RedisDownError):  # Then each server knows only its own.
            news, others = await self._thread.run(self._swap, own)
            self._unstored = self._rooms.keys() - own.keys() if news.forgotten else set()
        if news.forgotten or others != self._others:
            self._stale.update(self._rooms)
        self._others = others
        self._stale.update(news.changed)
        now, users = time.monotonic(), {id_of(room) for room in news.changed if kind_of(room) == USER}
        self._stale.update(
            room
            for room, watched in self._rooms.items()
            if watched.refresh_at <= now or (users and _names_any(watched.listing, users))
        )

    def _swap(self, own: Mapping[str, Share | None]) -> tuple[News, list[str]]:
        others = [server for server in leases().servers() if server != self._server_id]
        return viewer_shares().exchange(self._server_id, own), others

    def _list(self, own: Mapping[str, Share], others: Sequence[str]) -> list[Listing]:
        theirs: dict[str, list[Share]] = {}
        with suppress(RedisDownError):
            theirs = viewer_shares().read(others, list(own)) if others else {}
        shares = {room: [share, *theirs.get(room, ())] for room, share in own.items()}
        return listings(shares, readers={user_id for share in own.values() for user_id in share.user_ids})

    async def _tell_all(self) -> None:
        spent = 0
        for watched in [watched for watched in self._rooms.values() if watched.owed]:
            owed, watched.owed, limit = watched.owed, [], spent + _COST_OF_A_STEP
            for subscription in owed:
                cost = _tell(watched, subscription, only_if_new=spent >= limit)
                spent += cost
                if spent % _COST_BETWEEN_PAUSES < cost:
                    await asyncio.sleep(0)


def _tell(watched: _Watched, subscription: Subscription, *, only_if_new: bool) -> int:
    """Returns the cost. One who cannot be told now stays owed, and later gets only the latest listing."""
    if watched.listing is None or not subscription.current:
        return 0
    now, outbox = time.monotonic(), subscription.connection.outbox
    told_at, told = watched.told.get(subscription, _NEVER)
    too_soon = bool(told) and (only_if_new or now < told_at + _BETWEEN_FRAMES)
    if too_soon or outbox.congested or subscription.feed.unchecked or not subscription.confirmed:
        watched.owed.append(subscription)
        return 0
    if (frame := watched.listing.frame_for(subscription.connection.user_id)) == told:
        return 0
    watched.told[subscription] = now, frame
    outbox.push((frame,), on_the_wire(frame))
    return 1 + len(frame) // 1024


def _names_any(listing: Listing | None, user_ids: set[str]) -> bool:
    return listing is None or not user_ids.isdisjoint(listing.candidates)
