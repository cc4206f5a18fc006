"""Brings one connection's rooms from its cursors to live, no faster than the client reads."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from core.db.transactions import OUTAGES
from realtime.events import replay
from realtime.events.frames import Item, access_lost, room_notice
from realtime.gateway import closes
from realtime.gateway.connection import Connection
from realtime.gateway.feed import Subscription
from realtime.gateway.outbox import encode, writes
from realtime.gateway.threads import log_failure
from realtime.services.access import visible_pairs

if TYPE_CHECKING:
    from realtime.gateway.hub import Hub

_PAGE_EVENTS = 200
_RETRY_PAUSE = 1


async def catch_up(hub: "Hub", connection: Connection) -> None:
    try:
        while not connection.closed:
            behind = [each for each in connection.subscriptions.values() if each.confirmed and not each.live]
            try:
                if connection.joins:
                    await _join(hub, connection)
                elif behind:
                    await _replay_page(hub, connection, behind)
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


async def _join(hub: "Hub", connection: Connection) -> None:
    asked = dict(connection.joins)
    heads = await hub.socket_threads.query(visible_pairs, [(connection.user_id, room) for room in asked])
    for room, after in asked.items():
        if connection.closed or connection.joins[room] != after:
            continue  # added again since, which this answer may be too old to know
        del connection.joins[room]
        head, joined = heads.get((connection.user_id, room)), connection.subscriptions.get(room)
        if head and joined:
            # Removed and added again: a check that is under way may still answer for the time between.
            joined.version = max(joined.version, head.version)
        elif head:
            hub.confirm(connection, [hub.attach(connection, head, min(after, head.seq))])
        elif not joined:
            connection.outbox.send(access_lost(room))


async def _replay_page(hub: "Hub", connection: Connection, behind: Sequence[Subscription]) -> None:
    """Events that come during the read are kept, or in a rush nobody would catch up with a busy room."""
    await connection.outbox.drained()
    for each in behind:
        each.meanwhile = []
    try:
        await _read_and_send(hub, connection, behind)
    finally:
        for each in behind:
            each.meanwhile = None


async def _read_and_send(hub: "Hub", connection: Connection, behind: Sequence[Subscription]) -> None:
    spans = {each.feed.room: (each.cursor, each.feed.latest_seq) for each in behind}
    pages, allowed = await hub.socket_threads.query(_read, connection.user_id, spans)
    for subscription in behind:
        room = subscription.feed.room
        if not subscription.current:
            continue
        if room in pages and room not in allowed:
            hub.expel(subscription)
            continue
        page = pages.get(room, [])
        if page is None:
            subscription.cursor = spans[room][1]
            connection.outbox.send(room_notice("room:reset", room, seq=subscription.cursor))
        else:
            await _send(subscription, [item.frame for item in page if item.frame])
        while subscription.meanwhile and subscription.meanwhile[0][0] <= subscription.cursor:
            before, frames = subscription.meanwhile.pop(0)
            await _send(subscription, frames[subscription.cursor - before :])
        subscription.live = subscription.current and subscription.cursor >= subscription.feed.seq


async def _send(subscription: Subscription, frames: Sequence[bytes]) -> None:
    outbox = subscription.connection.outbox
    for run in writes(frames):
        await outbox.drained()
        if not subscription.current:
            return
        subscription.cursor += len(run)
        subscription.note_joins(run)
        outbox.push(run, encode(run))


def _read(
    user_id: str, spans: Mapping[str, tuple[int, int]]
) -> tuple[dict[str, list[Item] | None], set[str]]:
    pages = replay.read(spans, limit=_PAGE_EVENTS)
    # Afterwards, so that nothing read can have been committed after access was lost.
    return pages, {room for _, room in visible_pairs((user_id, room) for room in pages)}
