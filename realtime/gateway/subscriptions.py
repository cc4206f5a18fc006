"""Which socket is in which room, on this process."""

from collections.abc import Callable, Mapping

from realtime import metrics
from realtime.events.frames import access_lost
from realtime.gateway import closes
from realtime.gateway.connection import Connection
from realtime.gateway.feed import Feed, Subscription
from realtime.gateway.listener import Listener
from realtime.gateway.viewers import Viewers
from realtime.names import FOREIGN
from realtime.registry import Head


class Subscriptions:
    def __init__(self, listener: Listener, on_attach: Callable[[Feed], None], server_id: str) -> None:
        self.feeds: dict[str, Feed] = {}
        self.viewers = Viewers(server_id, self.feeds)
        self.epochs: set[str] = set()  # The sockets logged in during these epochs.
        self._by_connection: dict[Connection, dict[str, Subscription]] = {}
        self._listener = listener
        self._on_attach = on_attach

    def count(self) -> int:
        return sum(map(len, self._by_connection.values()))

    def of(self, connection: Connection) -> Mapping[str, Subscription]:
        """Returns the connection's subscriptions by room, in the order of joining.

        Ask again after an `await`.
        """
        return self._by_connection.get(connection, {})

    def attach(
        self, connection: Connection, head: Head, cursor: int, feed_class: type[Feed] = Feed
    ) -> Subscription:
        """Replaces the connection's earlier subscription, if any. Nothing is sent until it is confirmed."""
        feed = self.feeds.get(head.room)
        if feed is None:
            feed = self.feeds[head.room] = feed_class(head, connection.epoch)
            if not feed.personal:
                self._listener.follow(head.room)
        earlier = feed.subscriptions.get(connection)
        metrics.subscriptions.inc(earlier is None)
        self.epochs.add(connection.epoch)
        # The version of a user's room vouches for the login too, which reading a head has not checked.
        version = earlier.version if earlier and feed.personal else head.version
        subscription = feed.subscription_class(connection, feed, cursor, version)
        feed.subscriptions[connection] = subscription
        self._by_connection.setdefault(connection, {})[head.room] = subscription
        feed.version = min(feed.version, version)
        feed.hear(head.seq, head.version)
        self.learn(feed, head)
        self._on_attach(feed)
        return subscription

    def learn(self, feed: Feed, head: Head) -> None:
        """Takes in the head from a check of access, which also says whether the room has viewers."""
        if head.version > feed.head.version:
            feed.head = head
        self.viewers.note_change(feed)

    def detach(self, subscription: Subscription) -> None:
        if not subscription.current:
            return
        connection, feed = subscription.connection, subscription.feed
        subscription.live = False
        metrics.subscriptions.dec()
        own = self._by_connection[connection]
        del feed.subscriptions[connection], own[feed.room]
        self.viewers.note_change(feed)
        if not own:
            del self._by_connection[connection]
        if not feed.subscriptions:
            del self.feeds[feed.room]
            if not feed.personal:
                self._listener.unfollow(feed.room)

    def expel(self, subscription: Subscription) -> None:
        """Ends a subscription whose user has lost access."""
        connection, room = subscription.connection, subscription.feed.room
        if subscription.feed.personal or room.startswith(FOREIGN):
            connection.close(closes.REVOKED)
            return
        self.detach(subscription)
        # One who has just been told of being added again hears the outcome of that instead.
        if subscription.confirmed and room not in connection.joins:
            connection.outbox.send(access_lost(room))
