"""The subscriptions and sign-ins of this server's Pusher sockets.

A success is sent only once the census has stored it. So whoever asks next, on any server, finds the socket.
"""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import cast

from django.conf import settings

from core.errors import Forbidden
from pusher_protocol import cursors, frames, names
from pusher_protocol.gateway import presence
from pusher_protocol.gateway.census import Census
from pusher_protocol.gateway.closes import APP_CHANGED
from pusher_protocol.gateway.connection import Member, PusherConnection
from pusher_protocol.gateway.feed import ChannelFeed, ChannelSubscription
from pusher_protocol.gateway.journal import Journal
from pusher_protocol.services import joining
from pusher_protocol.services.console import Line
from pusher_protocol.services.occupancy import place_of
from realtime.gateway.batcher import Batcher
from realtime.gateway.process import Gateway
from realtime.gateway.threads import Threads

_LOOK_EVERY = 0.25  # This many seconds pass between two looks at the other servers, unless one calls.
_LONGEST_REST = 0.1
_JOINED_AT_ONCE = 200
_BATCHES_APART = 0.002  # seconds


class Channels:
    def __init__(self, gateway: Gateway, threads: Threads) -> None:
        self._gateway = gateway
        self._census = Census(gateway.server_id)
        self._watchlists = presence.Watchlists(self._census)
        self.journal = Journal(lambda: self._after_sync(lambda: 0))
        self._starts: Batcher[joining.Asking, joining.Start | None] = Batcher(
            lambda askings: threads.query(joining.look_up, askings),
            size=_JOINED_AT_ONCE,
            apart=_BATCHES_APART,
        )
        # Each writes to a socket, and returns the number of bytes.
        self._waiting: list[tuple[Callable[[], int], asyncio.Future[None]]] = []
        self._successes: dict[ChannelFeed, bytes] = {}  # Those who join in one step share a frame.
        self.needed = asyncio.Event()

    def of(self, connection: PusherConnection) -> Mapping[str, ChannelSubscription]:
        return cast(Mapping[str, ChannelSubscription], self._gateway.subscriptions.of(connection))

    def find(self, connection: PusherConnection, channel: str) -> ChannelSubscription | None:
        return self.of(connection).get(names.room_of(connection.app.namespace, channel))

    async def subscribe(self, connection: PusherConnection, channel: str, user: Member | None) -> None:
        """Subscribes a socket whose signature has been checked. Its cursors will work only for that user."""
        member, owner = user if names.is_presence(channel) else None, user.user_id if user else ""
        self._check_capacity(connection, channel, member)
        if existing := self.find(connection, channel):
            if existing.member != member:
                self._count(existing, came=False)
                existing.member, existing.owner = member, owner
                self._count(existing, came=True)
            await self._after_sync(lambda: self._greet(existing, None))
            return
        app, room = connection.app, names.room_of(connection.app.namespace, channel)
        given = connection.cursors.pop(channel, None) if connection.cursors else None
        resumed = cursors.read(given, connection.epoch, room, owner)
        asking = joining.Asking(room, names.is_cache(channel), resumed.seq if resumed else None, app.history)
        if (start := await self._starts.submit(asking)) is None:
            connection.close(APP_CHANGED)
        if start is None or connection.closed:
            return
        self._check_capacity(connection, channel, member)  # Others have joined meanwhile.
        subscription = self._attach(connection, channel, member, start, resumed.socket_ids if resumed else ())
        subscription.owner = owner
        opening = [frames.reset(channel)] if given is not None and not start.resumed else []
        if start.cached:
            opening.append(start.cached)
        elif asking.is_cache and not start.resumed:
            opening.append(frames.notice("pusher:cache_miss", channel))
            self.journal.emit(app, name="cache_miss", channel=channel)
        self.journal.show(
            app, Line("Resumed" if start.resumed else "Subscribed", connection.socket_id, channel)
        )
        await self._gateway.listener.settled()
        await self._after_sync(lambda: self._greet(subscription, opening))

    def unsubscribe(self, subscription: ChannelSubscription) -> None:
        self._count(subscription, came=False)
        self._gateway.subscriptions.detach(subscription)

    async def sign_in(
        self, connection: PusherConnection, user: Member, watchlist: Sequence[str], opening: Sequence[bytes]
    ) -> None:
        self._sign_out(connection)
        connection.user, connection.watchlist = user, watchlist
        self._census.enter(presence.signed_in_place(connection, user.user_id), Member(user.user_id, "null"))
        self._watchlists.follow(connection)

        def greet() -> int:
            if not connection.closed:
                connection.outbox.send(*opening, *self._watchlists.start(connection))
            return 0

        await self._after_sync(greet)

    def leave_all(self, connection: PusherConnection) -> None:
        for subscription in list(self.of(connection).values()):
            self.unsubscribe(subscription)
        self._sign_out(connection)

    async def step(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(None if self._census.is_idle else _LOOK_EVERY):
                await self.needed.wait()
        self.needed.clear()
        waiting, self._waiting, pace = self._waiting, [], presence.Pace()
        try:
            changes = await self._census.sync()
            started = time.monotonic()
            if changes.server_left:
                self.journal.note_server_left()
            for place in changes.places:
                feed = self._gateway.hub.feeds.get(names.room_of(*place.split(":", 1)))
                if isinstance(feed, ChannelFeed):
                    await presence.tell_members(feed, self._census.members(place), pace)
            await self._watchlists.tell(changes.places, pace)
            for greet, done in waiting:
                size = greet()
                if not done.done():
                    done.set_result(None)
                await pace.spend(size)
        finally:
            self._successes.clear()
            self._waiting += [(greet, done) for greet, done in waiting if not done.done()]
        # The more there was to write, the more changes the next step gathers into each write.
        await asyncio.sleep(min(time.monotonic() - started, _LONGEST_REST))

    def _after_sync(self, greet: Callable[[], int]) -> asyncio.Future[None]:
        done = self._gateway.loop.create_future()
        self._waiting.append((greet, done))
        self.needed.set()
        return done

    def _check_capacity(self, connection: PusherConnection, channel: str, member: Member | None) -> None:
        most = settings.BELFRY_PUSHER_MAX_CHANNELS
        if len(self.of(connection)) >= most and not self.find(connection, channel):
            raise Forbidden(f"A socket may subscribe to {most} channels.", code="limit_reached")
        most, place = settings.BELFRY_PUSHER_MAX_MEMBERS, place_of(connection.app.namespace, channel)
        if member and not self._census.has_capacity(place, member.user_id, most):
            raise Forbidden(f"A presence channel may have {most} members.", code="limit_reached")

    def _attach(
        self,
        connection: PusherConnection,
        channel: str,
        member: Member | None,
        start: joining.Start,
        earlier_sockets: tuple[str, ...],
    ) -> ChannelSubscription:
        is_first = start.head.room not in self._gateway.hub.feeds
        subscription = self._gateway.subscriptions.attach(connection, start.head, start.cursor, ChannelFeed)
        assert isinstance(subscription, ChannelSubscription)
        if is_first:
            subscription.feed.channel, subscription.feed.members = channel, {} if member else None
        subscription.member, subscription.resumable = member, connection.cursors is not None
        subscription.socket_ids = (*earlier_sockets, connection.socket_id)
        self._count(subscription, came=True)
        return subscription

    def _count(self, subscription: ChannelSubscription, *, came: bool) -> None:
        app, channel, member = subscription.connection.app, subscription.feed.channel, subscription.member
        place = place_of(app.namespace, channel)
        (self._census.enter if came else self._census.leave)(place, member)
        if member:
            (self._census.follow if came else self._census.unfollow)(place)
        self.journal.note_move(app, channel, member, came=came)
        self.needed.set()

    def _sign_out(self, connection: PusherConnection) -> None:
        if user := connection.user:
            self._census.leave(presence.signed_in_place(connection, user.user_id), user)
            self._watchlists.stop(connection)
            connection.user, connection.watchlist = None, ()
            self.needed.set()

    def _greet(self, subscription: ChannelSubscription, opening: Sequence[bytes] | None) -> int:
        """Sends the success. With `opening`, the subscription is new, and its events follow."""
        if not subscription.current:
            return 0
        feed = subscription.feed
        if feed not in self._successes:
            self._successes[feed] = frames.subscribed(feed.channel, feed.members)
        greeting = [self._successes[feed], *(opening or ())]
        if opening is not None and subscription.resumable:
            greeting.insert(-1, subscription.first_cursor())
        subscription.connection.outbox.send(*greeting)
        if opening is not None and subscription.current:
            self._gateway.hub.confirm(subscription.connection, [subscription])
        return sum(map(len, greeting))
