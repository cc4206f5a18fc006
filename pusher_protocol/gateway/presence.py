"""Tells sockets who has come and gone: in presence channels, and on their watchlists."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence

from pusher_protocol import frames, names
from pusher_protocol.gateway.census import Census
from pusher_protocol.gateway.connection import PusherConnection
from pusher_protocol.gateway.feed import ChannelFeed
from pusher_protocol.services.occupancy import place_of
from realtime.gateway.outbox import encode

# A write costs 1, and 1 more for each KB. A crowd's arrival costs the square of the crowd, so other sockets
# get their turn in between.
_COST_BETWEEN_PAUSES = 32


class Pace:
    def __init__(self) -> None:
        self._spent = 0

    async def spend(self, size: int) -> None:
        self._spent += 1 + size // 1024
        if self._spent >= _COST_BETWEEN_PAUSES:
            self._spent = 0
            await asyncio.sleep(0)


async def tell_members(feed: ChannelFeed, members: dict[str, str], pace: Pace) -> None:
    """Writes all that has changed since the last time to each socket at once."""
    told = feed.members or {}
    changes = [frames.member_removed(feed.channel, user_id) for user_id in told if user_id not in members]
    changes += [
        frames.member_added(feed.channel, user_id, info)
        for user_id, info in members.items()
        if user_id not in told
    ]
    feed.members = members
    if changes:
        encoded = encode(changes)
        for subscription in list(feed.subscriptions.values()):
            if subscription.confirmed and subscription.current:
                subscription.connection.outbox.push(changes, encoded)
                await pace.spend(len(encoded))


def signed_in_place(connection: PusherConnection, user_id: str) -> str:
    return place_of(connection.app.namespace, names.SIGNED_IN + user_id)


class Watchlists:
    def __init__(self, census: Census) -> None:
        self._census = census
        self._watchers: dict[str, dict[PusherConnection, bool]] = {}  # Each has the state that it was told.

    def follow(self, connection: PusherConnection) -> None:
        for user_id in connection.watchlist:
            self._census.follow(signed_in_place(connection, user_id))

    def start(self, connection: PusherConnection) -> list[bytes]:
        """Returns the frame with the present state. Call it once the census has read what is followed."""
        states = []
        for user_id in connection.watchlist:
            place = signed_in_place(connection, user_id)
            online = self._watchers.setdefault(place, {})[connection] = bool(self._census.members(place))
            states.append((user_id, online))
        return [_frame(states)] if states else []

    def stop(self, connection: PusherConnection) -> None:
        for user_id in connection.watchlist:
            place = signed_in_place(connection, user_id)
            self._census.unfollow(place)
            self._watchers.get(place, {}).pop(connection, None)
            if not self._watchers.get(place):
                self._watchers.pop(place, None)

    async def tell(self, places: Iterable[str], pace: Pace) -> None:
        changes: defaultdict[PusherConnection, list[tuple[str, bool]]] = defaultdict(list)
        for place in filter(self._watchers.__contains__, places):
            online, watchers = bool(self._census.members(place)), self._watchers[place]
            for connection, told in watchers.items():
                if told != online:
                    watchers[connection] = online
                    changes[connection].append((place.partition(names.SIGNED_IN)[2], online))
        for connection, states in changes.items():
            connection.outbox.send(frame := _frame(states))
            await pace.spend(len(frame))


def _frame(states: Sequence[tuple[str, bool]]) -> bytes:
    events = [
        {"name": name, "user_ids": user_ids}
        for name, wanted in (("online", True), ("offline", False))
        if (user_ids := [user_id for user_id, online in states if online is wanted])
    ]
    return frames.notice("pusher_internal:watchlist_events", events=events)
