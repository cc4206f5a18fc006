"""The rooms that this process serves. It trusts the layer for speed, and the database for the truth."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from itertools import starmap
from typing import Any, NamedTuple

from django.conf import settings

from accounts.auth.credentials import Credential, revoked_among
from realtime import metrics
from realtime.events import epoch, replay
from realtime.events.frames import Item, TailoredFrame
from realtime.gateway import closes, viewers
from realtime.gateway.catch_up import CatchUp
from realtime.gateway.connection import Connection
from realtime.gateway.feed import ClientEvent, Feed, Subscription
from realtime.gateway.listener import Listener
from realtime.gateway.subscriptions import Subscriptions
from realtime.gateway.threads import Threads, repeat, spawn
from realtime.registry import Head
from realtime.services.access import visible_pairs

# Two commits may be published in the wrong order. The wait lets the earlier one arrive by itself.
_REORDER_WAIT = 0.005
_PAUSE_BETWEEN_VERIFYING = 0.05  # The pause lets a crowd of logins share the query.
_REPAIR_EVENTS = 2000
_REPAIR_EVENTS_PER_ROOM = 500


class _Recheck(NamedTuple):
    """This is a subscription, as it was when the database was asked about it."""

    subscription: Subscription
    version: int
    latest_version: int
    credential: Credential | None


class Hub:
    def __init__(self, listener: Listener, socket_threads: Threads, server_id: str) -> None:
        self.subscriptions = Subscriptions(listener, on_attach=self._forward_soon, server_id=server_id)
        self.feeds = self.subscriptions.feeds
        self._catch_up = CatchUp(self.subscriptions, socket_threads)
        # It has its own threads, so that busy sockets cannot hold up a repair.
        self._threads = Threads("hub", 2)
        self._due: set[Feed] = set()
        self._stuck: set[Feed] = set()
        self._unverified: set[str] = set()
        self._needed = asyncio.Event()
        self._any_unverified = asyncio.Event()

    def start(self) -> list[asyncio.Task[None]]:
        return [
            spawn(repeat("repairing a room", self._repair, pause=0)),
            spawn(repeat("listing viewers", self.subscriptions.viewers.step, pause=viewers.PAUSE)),
            spawn(repeat("checking new rooms", self._check_new, pause=_PAUSE_BETWEEN_VERIFYING)),
            spawn(
                repeat("checking for missed events", self._check_all, pause=settings.BELFRY_CHECK_INTERVAL)
            ),
        ]

    def hear(self, items: Iterable[Sequence[Any]]) -> None:
        for item in starmap(Item, items):
            if (feed := self.feeds.get(item.room)) is not None:
                feed.hear(item.seq, item.version, item.frame, item.except_users)
                self._forward_soon(feed)

    def hear_client(self, event: ClientEvent) -> None:
        if (feed := self.feeds.get(event.room)) is not None:
            feed.hear_client(event)
            self._forward_soon(feed)

    def verify(self, rooms: Iterable[str]) -> None:
        """Finds what happened in these rooms just before the layer began to bring their events."""
        self._unverified.update(rooms)
        self._any_unverified.set()

    def confirm(self, connection: Connection, subscriptions: Iterable[Subscription]) -> None:
        for subscription in subscriptions:
            subscription.confirm()
            if connection.joins or not subscription.live:
                self._catch_up.start(connection)

    def check_again(self, subscription: Subscription) -> None:
        subscription.version -= 1
        subscription.feed.version = min(subscription.feed.version, subscription.version)
        self._forward_soon(subscription.feed)

    def _forward_soon(self, feed: Feed) -> None:
        """Forwards after a moment, so that events that arrive together share one write to each socket."""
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
                    self._catch_up.start(connection)
        if feed.subscriptions and (feed.unchecked or feed.has_gap):
            self._stuck.add(feed)
            self._needed.set()

    async def _repair(self) -> None:
        """Serves all rooms that need it with a few queries."""
        await self._needed.wait()
        await asyncio.sleep(_REORDER_WAIT)
        self._needed.clear()
        stuck, self._stuck = self._stuck, set()
        try:
            await self._recheck([feed for feed in stuck if feed.unchecked])
            await self._fill([feed for feed in stuck if feed.has_gap and feed.subscriptions])
        finally:
            for feed in stuck:
                self._forward(feed, paced=True)

    async def _check_new(self) -> None:
        await self._any_unverified.wait()
        await asyncio.sleep(_REORDER_WAIT)
        self._any_unverified.clear()
        unverified, self._unverified = self._unverified, set()
        await self._check([self.feeds[room] for room in unverified if room in self.feeds])

    async def _recheck(self, feeds: Sequence[Feed]) -> None:
        asked = [
            _Recheck(
                subscription,
                subscription.version,
                feed.latest_version,
                subscription.connection.credential if feed.personal else None,
            )
            for feed in feeds
            for subscription in feed.subscriptions.values()
            if subscription.version < feed.latest_version
        ]
        if asked:
            pairs = {
                (recheck.subscription.connection.user_id, recheck.subscription.feed.room) for recheck in asked
            }
            credentials = {recheck.credential for recheck in asked if recheck.credential}
            heads, revoked = await self._threads.query(_access_now, pairs, credentials)
            for recheck in asked:
                subscription = recheck.subscription
                if not subscription.current or subscription.version != recheck.version:
                    continue  # What has happened to it meanwhile is newer than this answer.
                head = heads.get((subscription.connection.user_id, subscription.feed.room))
                if head is None or recheck.credential in revoked:
                    self.subscriptions.expel(subscription)
                else:
                    subscription.version = max(head.version, recheck.latest_version)
                    self.subscriptions.learn(subscription.feed, head)
        for feed in feeds:
            feed.version = min(
                (subscription.version for subscription in feed.subscriptions.values()),
                default=feed.latest_version,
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
                lost = [item for item in page if item.seq > feed.seq and item.seq not in feed.ahead]
                metrics.gap_repairs.inc(sum(type(item.frame) is not TailoredFrame for item in lost))
                for item in page:
                    feed.hear(item.seq, item.version, item.frame)

    async def _check_all(self) -> None:
        if not self.feeds:
            return
        earlier = set(
            self.subscriptions.epochs
        )  # One that a login brings meanwhile may be newer than the answer.
        if past := earlier - {await self._threads.query(epoch.current)}:
            self.subscriptions.epochs -= past
            for feed in list(self.feeds.values()):
                # A feed of the old history would drop the new one's events, even for a socket of the new.
                for connection in [
                    subscription
                    for subscription in feed.subscriptions
                    if {subscription.epoch, feed.epoch} & past
                ]:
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
            head = moved[room] or Head(room, seq, version + 1)  # If the room was erased, nobody has access.
            if head.seq < seq and head.version <= version:
                for connection in list(feed.subscriptions):
                    connection.close(closes.RESTORED)
            else:
                feed.hear(head.seq, head.version)
                self._forward_soon(feed)


def _access_now(
    pairs: Collection[tuple[str, str]], credentials: Collection[Credential]
) -> tuple[dict[tuple[str, str], Head], set[Credential]]:
    # The order matters: a revocation that comes too late to show then also leaves a newer version.
    return visible_pairs(pairs), revoked_among(credentials) if credentials else set()
