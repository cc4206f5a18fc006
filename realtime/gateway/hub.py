"""The rooms that this process serves. It trusts the layer for speed, and the database for the truth."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.conf import settings

from accounts.credentials import Credential, revoked_among
from realtime import metrics
from realtime.events import epoch, replay
from realtime.events.frames import access_lost
from realtime.gateway import closes
from realtime.gateway.catch_up import catch_up
from realtime.gateway.connection import Connection
from realtime.gateway.feed import Feed, Subscription
from realtime.gateway.listener import Listener
from realtime.gateway.threads import Threads, repeat, spawn
from realtime.registry import Head
from realtime.services.access import visible_pairs

# Two commits may be published in the wrong order. The wait lets the earlier one arrive by itself.
_REORDER_WAIT = 0.005
_REPAIR_EVENTS = 2000
_REPAIR_EVENTS_PER_ROOM = 500


class Hub:
    def __init__(self, listener: Listener, socket_threads: Threads) -> None:
        self.feeds: dict[str, Feed] = {}
        self.listener = listener
        self.socket_threads = socket_threads
        self._threads = Threads("hub", 2)  # its own, so that busy sockets cannot hold up a repair
        self._epochs: set[str] = set()  # those in which its sockets logged in
        self._due: set[Feed] = set()
        self._stuck: set[Feed] = set()
        self._unverified: set[str] = set()
        self._needed = asyncio.Event()

    def start(self) -> list[asyncio.Task[None]]:
        return [
            spawn(repeat("repairing a room", self._repair, pause=0)),
            spawn(
                repeat("checking for missed events", self._check_all, pause=settings.BELFRY_CHECK_INTERVAL)
            ),
        ]

    def hear(self, items: Iterable[Sequence[Any]]) -> None:
        for room, *news in items:
            if (feed := self.feeds.get(room)) is not None:
                feed.hear(*news)
                self._forward_soon(feed)

    def verify(self, rooms: Iterable[str]) -> None:
        """For rooms that the layer has only now begun to bring: finds what happened just before."""
        self._unverified.update(rooms)
        self._needed.set()

    def attach(self, connection: Connection, head: Head, cursor: int) -> Subscription:
        """Replaces the connection's earlier subscription, if any. Nothing is sent until `confirm`."""
        feed = self.feeds.get(head.room)
        if feed is None:
            feed = self.feeds[head.room] = Feed(head)
            if not feed.personal:
                self.listener.follow(head.room)
        earlier = feed.subscriptions.get(connection)
        metrics.subscriptions.inc(earlier is None)
        self._epochs.add(connection.epoch)
        # The version of a user's room vouches for the login too, which reading a head has not checked.
        version = earlier.version if earlier and feed.personal else head.version
        subscription = Subscription(connection, feed, cursor, version)
        feed.subscriptions[connection] = connection.subscriptions[head.room] = subscription
        feed.version = min(feed.version, version)
        feed.hear(head.seq, head.version)
        self._forward_soon(feed)
        return subscription

    def confirm(self, connection: Connection, subscriptions: Iterable[Subscription]) -> None:
        for subscription in subscriptions:
            subscription.confirmed = True
            subscription.live = subscription.cursor >= subscription.feed.seq
            if connection.joins or not subscription.live:
                self._catch_up(connection)

    def detach(self, subscription: Subscription) -> None:
        if not subscription.current:
            return
        feed = subscription.feed
        subscription.live = False
        metrics.subscriptions.dec()
        del feed.subscriptions[subscription.connection], subscription.connection.subscriptions[feed.room]
        if not feed.subscriptions:
            del self.feeds[feed.room]
            if not feed.personal:
                self.listener.unfollow(feed.room)

    def expel(self, subscription: Subscription) -> None:
        """Its user has lost access."""
        connection, room = subscription.connection, subscription.feed.room
        if subscription.feed.personal:
            connection.close(closes.REVOKED)
            return
        self.detach(subscription)
        # One who has just been told of being added again hears the outcome of that instead.
        if subscription.confirmed and room not in connection.joins:
            connection.outbox.send(access_lost(room))

    def check_again(self, subscription: Subscription) -> None:
        subscription.version -= 1
        subscription.feed.version = min(subscription.feed.version, subscription.version)
        self._forward_soon(subscription.feed)

    def _catch_up(self, connection: Connection) -> None:
        if not connection.catching_up:
            connection.catching_up = True
            spawn(catch_up(self, connection))

    def _forward_soon(self, feed: Feed) -> None:
        """Not at once, so that events that arrive together share one write to each socket."""
        if not self._due:
            asyncio.get_running_loop().call_soon(self._forward_due)
        self._due.add(feed)

    def _forward_due(self) -> None:
        due, self._due = self._due, set()
        for feed in due:
            self._forward(feed, paced=False)

    def _forward(self, feed: Feed, *, paced: bool) -> None:
        feed.forward(paced=paced)
        if paced or feed.personal:
            for connection, subscription in feed.subscriptions.items():
                if subscription.confirmed and (connection.joins or not subscription.live):
                    self._catch_up(connection)
        if feed.subscriptions and (feed.unchecked or feed.has_gap):
            self._stuck.add(feed)
            self._needed.set()

    async def _repair(self) -> None:
        """Serves all rooms that need it with a few queries."""
        await self._needed.wait()
        await asyncio.sleep(_REORDER_WAIT)
        self._needed.clear()
        stuck, self._stuck = self._stuck, set()
        unverified, self._unverified = self._unverified, set()
        try:
            await self._recheck([feed for feed in stuck if feed.unchecked])
            await self._fill([feed for feed in stuck if feed.has_gap and feed.subscriptions])
        finally:
            for feed in stuck:
                self._forward(feed, paced=True)
        await self._check([self.feeds[room] for room in unverified if room in self.feeds])

    async def _recheck(self, feeds: Sequence[Feed]) -> None:
        asked = [
            (each, each.version, feed.latest_version, each.connection.credential if feed.personal else None)
            for feed in feeds
            for each in feed.subscriptions.values()
            if each.version < feed.latest_version
        ]
        if asked:
            pairs = {(each.connection.user_id, each.feed.room) for each, *_ in asked}
            credentials = {credential for *_, credential in asked if credential}
            heads, revoked = await self._threads.query(_access_now, pairs, credentials)
            for each, version, latest, credential in asked:
                if not each.current or each.version != version:
                    continue  # what has happened to it meanwhile is newer than this answer
                head = heads.get((each.connection.user_id, each.feed.room))
                if head is None or credential in revoked:
                    self.expel(each)
                else:
                    each.version = max(head.version, latest)
        for feed in feeds:
            feed.version = min(
                (each.version for each in feed.subscriptions.values()), default=feed.latest_version
            )

    async def _fill(self, feeds: Sequence[Feed]) -> None:
        if not feeds:
            return
        spans = {
            feed.room: (feed.seq, min(feed.latest_seq, feed.seq + _REPAIR_EVENTS_PER_ROOM)) for feed in feeds
        }
        pages = await self._threads.query(replay.read, spans, limit=_REPAIR_EVENTS)
        for feed in feeds:
            page = pages.get(feed.room, [])
            if page is None:
                # The events are gone. Each subscriber finds that out for itself, and is reset.
                feed.skip_to(feed.latest_seq)
                for subscription in feed.subscriptions.values():
                    subscription.live = False
            else:
                metrics.gap_repairs.inc(
                    sum(item.seq > feed.seq and item.seq not in feed.ahead for item in page)
                )
                for item in page:
                    feed.hear(*item[1:])

    async def _check_all(self) -> None:
        if not self.feeds:
            return
        earlier = set(self._epochs)  # one that a login brings meanwhile may be newer than the answer
        if past := earlier - {await self._threads.query(epoch.current)}:
            self._epochs -= past
            for feed in list(self.feeds.values()):
                for connection in [each for each in feed.subscriptions if each.epoch in past]:
                    connection.close(closes.RESTORED)
        await self._check(list(self.feeds.values()))

    async def _check(self, feeds: Sequence[Feed]) -> None:
        """Finds a lost last event, or a lost revocation, which no later event would reveal."""
        if not feeds:
            return
        known = [(feed.room, feed.latest_seq, feed.latest_version) for feed in feeds]
        moved = await self._threads.query(replay.moved, known)
        if not moved:
            return
        for feed, (room, seq, version) in zip(feeds, known, strict=True):
            if room not in moved:
                continue
            head = moved[room] or Head(room, seq, version + 1)  # erased, so that nobody has access
            if head.seq < seq and head.version <= version:
                for connection in list(feed.subscriptions):
                    connection.close(closes.RESTORED)
            else:
                feed.hear(head.seq, head.version)
                self._forward_soon(feed)


def _access_now(
    pairs: Collection[tuple[str, str]], credentials: Collection[Credential]
) -> tuple[dict[tuple[str, str], Head], set[Credential]]:
    # In this order, so that a revocation that comes too late to show also leaves a newer version.
    return visible_pairs(pairs), revoked_among(credentials) if credentials else set()
