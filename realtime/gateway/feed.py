"""One room on one server: puts its events in order, and writes them to its subscribers."""

import functools
import time
from collections.abc import Sequence
from typing import NamedTuple

import orjson
from django.conf import settings

from core.throttling.limits import Bucket
from realtime import metrics, registry
from realtime.events.frames import TailoredFrame, for_reader, opening, room_notice
from realtime.gateway.connection import Connection
from realtime.gateway.outbox import encode, writes
from realtime.names import GUEST, USER, kind_of
from realtime.registry import Head

# While a gap is being filled, later events are kept up to here. The database has the rest.
_MAX_AHEAD = 1000
_MAX_HELD_EPHEMERAL = 1000
# This is the share of a socket's queue from which client events are dropped: long before the server's
# ephemeral ones.
CLIENT_EVENTS_QUEUED = 0.05


class ClientEvent(NamedTuple):
    room: str
    version: int
    frame: bytes
    connection_id: str  # the sender's
    apart: Sequence[str]  # These are the users who block the sender, or whom the sender blocks.


@functools.cache
def _openings(*events: str) -> tuple[bytes, ...]:
    return tuple(map(opening, events))


class Subscription:
    """A subscription is unconfirmed at first, then catches up from the database, and then is live."""

    __slots__ = ("confirmed", "connection", "cursor", "feed", "live", "meanwhile", "version", "wire")

    def __init__(self, connection: Connection, feed: "Feed", cursor: int, version: int) -> None:
        self.connection = connection
        self.wire = connection.outbox.wire
        self.feed = feed
        self.cursor = cursor  # This is the last seq given to the socket.
        self.version = version  # This is the room's access version when access last held.
        self.confirmed = self.live = False
        # While a page is read for it, this keeps what the live ones get, in runs, each with the seq before
        # it.
        self.meanwhile: list[tuple[int, Sequence[bytes]]] | None = None

    @property
    def current(self) -> bool:
        return self.feed.subscriptions.get(self.connection) is self

    def confirm(self) -> None:
        self.confirmed = True
        self.live = self.cursor >= self.feed.seq

    def fall_behind(self, before: int, frames: Sequence[bytes], paced: bool) -> None:
        """Notes the events after this seq, which the live subscriptions are getting."""
        if self.meanwhile is not None and before + len(frames) <= self.cursor + _MAX_AHEAD:
            self.meanwhile.append((before, frames))
        if not paced:
            self.connection.outbox.owe(frames)

    def send_missed(self, frames: Sequence[bytes]) -> None:
        """Writes the events that follow the cursor, in a replay."""
        self.cursor += len(frames)
        self.note_joins(frames)
        self.connection.outbox.push(frames, encode(frames))

    def reset(self, seq: int) -> None:
        """Tells the client that the events up to this seq are gone."""
        self.cursor = seq
        self.connection.outbox.send(room_notice("room:reset", self.feed.room, seq=seq))

    def note_joins(self, frames: Sequence[bytes]) -> None:
        """Looks among a user's own events for those that add them to a room."""
        if self.feed.personal:
            openings = _openings(*registry.joining_events)
            joins = self.connection.joins
            for data in (orjson.loads(frame)["data"] for frame in frames if frame.startswith(openings)):
                joins[data["room"]] = max(data["seq"], joins.get(data["room"], 0))


class Feed:
    """Another protocol writes frames of its own in a subclass, and in a subclass of the subscription."""

    subscription_class = Subscription

    __slots__ = (
        "ahead", "client_budget", "client_events", "ephemeral", "epoch", "head", "latest_seq",
        "latest_version", "personal", "room", "seq", "subscriptions", "version",
    )  # fmt: skip

    def __init__(self, head: Head, epoch: str = "") -> None:
        self.room = head.room
        self.epoch = epoch  # Its seqs and versions belong to this epoch.
        self.head = head  # This is the newest that a check of access gave, for the room's features.
        self.personal = kind_of(head.room) == USER
        self.subscriptions: dict[Connection, Subscription] = {}
        self.seq = head.seq  # No live subscriber's cursor is below this.
        self.version = head.version  # No subscriber's version is below this.
        self.latest_seq, self.latest_version = head.seq, head.version  # These are the highest heard of.
        self.ahead: dict[int, bytes] = {}
        self.ephemeral: list[tuple[bytes, Sequence[str]]] = []
        self.client_events: Sequence[ClientEvent] = ()
        self.client_budget = Bucket()

    @property
    def unchecked(self) -> bool:
        """Returns whether someone may have lost access.

        Nothing is then forwarded until the hub has asked the database.
        """
        return self.version < self.latest_version

    @property
    def has_gap(self) -> bool:
        return self.seq < self.latest_seq and self.seq + 1 not in self.ahead

    def hear(
        self, seq: int, version: int, frame: bytes | None = None, except_users: Sequence[str] = ()
    ) -> None:
        """Takes in an event. Events may come in any order, and any number of times."""
        self.latest_seq = max(self.latest_seq, seq)
        self.latest_version = max(self.latest_version, version)
        if frame is None:
            return
        if self.seq < seq <= self.seq + _MAX_AHEAD:
            self.ahead[seq] = frame
        elif not seq and len(self.ephemeral) < _MAX_HELD_EPHEMERAL:
            self.ephemeral.append((frame, except_users))

    def hear_client(self, event: ClientEvent) -> None:
        """Takes in a client event.

        It may be dropped: if all in a room published at once, the frames would be its size squared.
        """
        self.latest_version = max(self.latest_version, event.version)
        rate, count = settings.BELFRY_CLIENT_EVENT_FRAMES, len(self.subscriptions)
        cost = min(count * (1 + len(event.frame) // 1024), rate)
        if len(self.client_events) >= _MAX_HELD_EPHEMERAL or self.client_budget.take(rate, rate, cost):
            metrics.dropped_frames.labels("client").inc(count)
        else:
            self.client_events = [*self.client_events, event]

    def skip_to(self, seq: int) -> None:
        self.seq = max(self.seq, seq)
        self.ahead = {number: frame for number, frame in self.ahead.items() if number > self.seq}

    def forward(self, *, paced: bool) -> None:
        """Writes whatever is next in order.

        `paced` is for a backlog that is the server's own fault: a socket that cannot take it at once
        stops being live and catches up at its own speed, instead of being closed as too slow.
        """
        if self.unchecked:
            return
        frames: list[bytes] = []
        while (frame := self.ahead.pop(self.seq + len(frames) + 1, None)) is not None:
            frames.append(frame)
        for run in writes(frames):
            self._write(run, paced)
        if self.ephemeral:
            self._write_ephemeral()
        if self.client_events:
            self._write_client_events()

    def _write(self, frames: Sequence[bytes], paced: bool) -> None:
        started = time.perf_counter()
        before, encoded = self.seq, encode(frames)
        last = self.seq = before + len(frames)
        # This is a copy, since a socket that overflows leaves at once.
        subscriptions = list(self.subscriptions.values())
        if TailoredFrame in map(type, frames):
            _write_tailored(subscriptions, before, frames, paced)
        for subscription in subscriptions:
            if not subscription.live:
                subscription.fall_behind(before, frames, paced)
                continue
            cursor, transport = subscription.cursor, subscription.wire.ready_transport
            if cursor == before and transport is not None and not transport.is_closing():
                # Nearly all sockets take this path. Each further object touched here is a cache miss for each
                # socket.
                subscription.cursor = last
                transport.write(encoded)
                continue
            outbox = subscription.connection.outbox
            if paced and outbox.congested:
                subscription.live = False
            elif cursor == before:
                subscription.cursor = last
                outbox.push(frames, encoded)
            elif cursor < last:  # It joined at a head that this feed had not reached.
                subscription.cursor = last
                outbox.send(*frames[cursor - before :])
        if self.personal:
            for subscription in subscriptions:
                subscription.note_joins(frames)
        else:
            metrics.broadcast.observe(time.perf_counter() - started)
            metrics.broadcast_recipients.observe(len(subscriptions))

    def _write_ephemeral(self) -> None:
        held, self.ephemeral = self.ephemeral, []
        for frame, except_users in held:
            frames, left_out = (frame,), set(except_users)
            encoded = encode(frames)
            for connection, subscription in list(self.subscriptions.items()):
                if subscription.live and connection.user_id not in left_out:
                    connection.outbox.push_ephemeral(frames, encoded)

    def _write_client_events(self) -> None:
        held, self.client_events = self.client_events, ()
        for event in held:
            frames, left_out = (event.frame,), {GUEST, *event.apart}
            encoded = encode(frames)
            for connection, subscription in list(self.subscriptions.items()):
                if (
                    not subscription.live
                    or connection.user_id in left_out
                    or connection.id == event.connection_id
                ):
                    continue
                if (
                    transport := subscription.wire.ready_transport
                ) is not None and not transport.is_closing():
                    transport.write(encoded)
                else:
                    connection.outbox.push_ephemeral(frames, encoded, below=CLIENT_EVENTS_QUEUED)


def _write_tailored(
    subscriptions: Sequence[Subscription], before: int, frames: Sequence[bytes], paced: bool
) -> None:
    """Serves those who get their own form of a frame. Their cursors then keep the usual frames from them."""
    readers = set().union(*(frame.readers for frame in frames if type(frame) is TailoredFrame))
    for subscription in subscriptions:
        connection, left = subscription.connection, frames[subscription.cursor - before :]
        if not (subscription.live and left and connection.user_id in readers):
            continue
        if paced and connection.outbox.congested:
            subscription.live = False
        else:
            subscription.cursor += len(left)
            connection.outbox.send(*(for_reader(frame, connection.user_id) for frame in left))
