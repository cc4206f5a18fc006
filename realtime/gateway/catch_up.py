"""Brings one connection's rooms from its cursors to live, no faster than the client reads."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from core.background.isolation import isolating
from core.db.transactions import OUTAGES
from realtime.events import replay
from realtime.events.frames import access_lost, for_reader
from realtime.gateway import closes
from realtime.gateway.batcher import Batcher
from realtime.gateway.connection import Connection
from realtime.gateway.feed import Subscription
from realtime.gateway.outbox import writes
from realtime.gateway.subscriptions import Subscriptions
from realtime.gateway.threads import Threads, log_failure, spawn
from realtime.names import FOREIGN
from realtime.services.access import visible_pairs

_PAGE_EVENTS = 200
_PAGES_AT_ONCE = 20
_BATCHES_APART = 0.02  # seconds
_THREADS = 2  # With two, one slow batch does not stop the others.
_RETRY_PAUSE = 1


class _Wanted(NamedTuple):
    user_id: str
    spans: Mapping[str, tuple[int, int]]


class _Read(NamedTuple):
    pages: replay.Pages
    allowed: set[str]


class CatchUp:
    def __init__(self, subscriptions: Subscriptions, threads: Threads) -> None:
        self._subscriptions = subscriptions
        self._threads = threads
        self._reader = _reader(threads, parallel=_THREADS)
        self._guests_reader = _reader(Threads("guests-replay", 1), parallel=1)

    def start(self, connection: Connection) -> None:
        if not connection.catching_up:
            connection.catching_up = True
            spawn(self._run(connection))

    async def _run(self, connection: Connection) -> None:
        try:
            while not connection.closed:
                joined = self._subscriptions.of(connection).values()
                behind = [
                    subscription
                    for subscription in joined
                    if subscription.confirmed and not subscription.live
                ]
                try:
                    if connection.joins:
                        await self._join(connection)
                    elif behind:
                        await self._replay_page(connection, behind)
                    else:
                        return
                except OUTAGES as error:
                    log_failure("replaying", error)
                    await asyncio.sleep(_RETRY_PAUSE)
        except Exception as error:
            log_failure("replaying", error)
            connection.close(closes.SERVER_FAULT)
        finally:
            connection.catching_up = False

    async def _join(self, connection: Connection) -> None:
        asked = dict(connection.joins)
        heads = await self._threads.query(visible_pairs, [(connection.user_id, room) for room in asked])
        for room, after in asked.items():
            if connection.closed or connection.joins[room] != after:
                continue  # It was added again since, which this answer may be too old to know.
            del connection.joins[room]
            head = heads.get((connection.user_id, room))
            joined = self._subscriptions.of(connection).get(room)
            if head and joined:
                # Removed and added again: a check that is under way may still answer for the time between.
                joined.version = max(joined.version, head.version)
            elif head:
                self._subscriptions.attach(connection, head, min(after, head.seq)).confirm()
            elif not joined:
                connection.outbox.send(access_lost(room))

    async def _replay_page(self, connection: Connection, behind: Sequence[Subscription]) -> None:
        """Events that come during the read are kept, or in a rush nobody would catch up with a busy room."""
        await connection.outbox.drained()
        for subscription in behind:
            subscription.meanwhile = []
        try:
            await self._read_and_send(connection, behind)
        finally:
            for subscription in behind:
                subscription.meanwhile = None

    async def _read_and_send(self, connection: Connection, behind: Sequence[Subscription]) -> None:
        spans = {
            subscription.feed.room: (subscription.cursor, subscription.feed.latest_seq)
            for subscription in behind
        }
        reader = self._guests_reader if connection.is_guest else self._reader
        pages, allowed = await reader.submit(_Wanted(connection.user_id, spans))
        for subscription in behind:
            room = subscription.feed.room
            if not subscription.current:
                continue
            if room in pages and room not in allowed:
                self._subscriptions.expel(subscription)
                continue
            page = pages.get(room, [])
            if page is None:
                subscription.reset(spans[room][1])
            else:
                await _send(subscription, [item.frame for item in page if item.frame])
            while subscription.meanwhile and subscription.meanwhile[0][0] <= subscription.cursor:
                before, frames = subscription.meanwhile.pop(0)
                await _send(subscription, frames[subscription.cursor - before :])
            subscription.live = subscription.current and subscription.cursor >= subscription.feed.seq


async def _send(subscription: Subscription, frames: Sequence[bytes]) -> None:
    outbox, user_id = subscription.connection.outbox, subscription.connection.user_id
    for run in writes([for_reader(frame, user_id) for frame in frames]):
        await outbox.drained()
        if not subscription.current:
            return
        subscription.send_missed(run)


def _reader(threads: Threads, *, parallel: int) -> Batcher[_Wanted, _Read]:
    return Batcher(
        lambda wanted: threads.query(isolating, _read, wanted),
        size=_PAGES_AT_ONCE,
        apart=_BATCHES_APART,
        parallel=parallel,
    )


def _read(wanted: Sequence[_Wanted]) -> list[_Read]:
    found = replay.read_for_each([reader.spans for reader in wanted], limit=_PAGE_EVENTS)
    theirs = [(reader.user_id, pages) for reader, pages in zip(wanted, found, strict=True)]
    # Access is checked afterwards, so that nothing read can have been committed after access was lost.
    visible = visible_pairs({(user_id, room) for user_id, pages in theirs for room in pages})
    # Another protocol has checked its subscriber itself.
    return [
        _Read(pages, {room for room in pages if (user_id, room) in visible or room.startswith(FOREIGN)})
        for user_id, pages in theirs
    ]
