"""One channel on one server. The hub puts its events in order, and this writes them as Pusher's frames."""

import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

import orjson

from pusher_protocol import cursors, frames
from pusher_protocol.gateway.connection import Member, PusherConnection
from realtime import metrics
from realtime.gateway.feed import CLIENT_EVENTS_QUEUED, Feed, Subscription
from realtime.gateway.outbox import encode


class _Event(NamedTuple):
    seq: int
    frame: bytes
    left_out: str  # This is a socket's id, or empty.


class ChannelSubscription(Subscription):
    __slots__ = ("member", "owner", "resumable", "socket_ids")

    connection: PusherConnection
    feed: "ChannelFeed"
    member: Member | None
    owner: str  # Its cursors are for this user. It is empty if the backend has named none.
    resumable: bool
    socket_ids: tuple[str, ...]  # These are its socket's id, after those that it has resumed from.

    def send_missed(self, stored: Sequence[bytes]) -> None:
        self.send(_events_in(stored, self.feed.channel))

    def send(self, events: Sequence[_Event]) -> None:
        self.cursor = events[-1].seq
        self.connection.outbox.send(*self.feed.frames_of(events, self.resumable, self.socket_ids))

    def reset(self, seq: int) -> None:
        self.cursor = seq
        if self.resumable:
            self.connection.outbox.send(self.feed.cursor_frame(seq), frames.reset(self.feed.channel))

    def first_cursor(self, **fields: object) -> bytes:
        feed = self.feed
        ticket = cursors.ticket(feed.epoch, feed.room, self.owner, self.cursor, self.socket_ids)
        return feed.cursor_frame(self.cursor, ticket=ticket, **fields)


class ChannelFeed(Feed):
    subscription_class = ChannelSubscription

    __slots__ = ("channel", "members")

    subscriptions: dict[PusherConnection, ChannelSubscription]  # type: ignore[assignment]
    channel: str
    members: dict[str, str] | None  # In a presence channel, these are whom its subscribers have been told of.

    def cursor_frame(self, seq: int, **fields: object) -> bytes:
        return frames.cursor(self.channel, position=cursors.position(self.epoch, self.room, seq), **fields)

    def frames_of(self, events: Sequence[_Event], resumable: bool, own: Collection[str] = ()) -> list[bytes]:
        """Returns the frames for a client that has had the sockets in `own`."""
        if not resumable:
            return [event.frame for event in events if event.left_out not in own]
        written = []
        for event in events:
            if event.left_out in own:
                written.append(self.cursor_frame(event.seq, now=True))
            else:
                written += (self.cursor_frame(event.seq), event.frame)
        return written

    def _write(self, stored: Sequence[bytes], paced: bool) -> None:
        started, before = time.perf_counter(), self.seq
        last = self.seq = before + len(stored)
        events = _events_in(stored, self.channel)
        left_out = {event.left_out for event in events if event.left_out}
        plain = self.frames_of(events, resumable=False)
        encoded, with_cursors = encode(plain), None  # The second is made when the first socket needs it.
        subscriptions = list(self.subscriptions.values())  # A socket that overflows leaves at once.
        for subscription in subscriptions:
            if not subscription.live:
                subscription.fall_behind(before, stored, paced)
                continue
            cursor, transport = subscription.cursor, subscription.wire.ready_transport
            is_usual = cursor == before and (not left_out or left_out.isdisjoint(subscription.socket_ids))
            if is_usual and transport is not None and not transport.is_closing():
                # Nearly all sockets take this path, which touches no further object.
                subscription.cursor = last
                if not subscription.resumable:
                    transport.write(encoded)
                else:
                    with_cursors = with_cursors or encode(self.frames_of(events, resumable=True))
                    transport.write(with_cursors)
            elif paced and subscription.connection.outbox.congested:
                subscription.live = False
            elif cursor < last:
                subscription.send(events[cursor - before :])
        metrics.broadcast.observe(time.perf_counter() - started)
        metrics.broadcast_recipients.observe(len(subscriptions))

    def _write_client_events(self) -> None:
        held, self.client_events = self.client_events, ()
        for event in held:
            payloads = (event.frame,)
            encoded = encode(payloads)
            for connection, subscription in list(self.subscriptions.items()):
                if subscription.confirmed and connection.id != event.connection_id:
                    connection.outbox.push_ephemeral(payloads, encoded, below=CLIENT_EVENTS_QUEUED)


def _events_in(stored: Sequence[bytes], channel: str) -> list[_Event]:
    """Turns the log's frames into Pusher's."""
    events = []
    for frame in map(orjson.loads, stored):
        said = frame["data"]
        events.append(_Event(frame["seq"], frames.event(said["name"], channel, said["data"]), said["except"]))
    return events
