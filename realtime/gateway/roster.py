"""This server's connections, their leases, and the presence that follows from them."""

import asyncio
import itertools
import logging
from collections.abc import Callable, Iterable
from contextlib import suppress

from django.conf import settings

from core.backends.redis import RedisDownError
from core.db.batches import batched
from realtime import metrics
from realtime.events import layer
from realtime.gateway import closes
from realtime.gateway.batcher import Batcher
from realtime.gateway.closes import Close
from realtime.gateway.connection import Connection
from realtime.gateway.guests import Guests
from realtime.gateway.threads import Threads
from realtime.gateway.wire import Wire
from realtime.leases import leases
from realtime.leases.base import Claim, Claiming, Releasing, server_of
from realtime.services import presence

logger = logging.getLogger(__name__)

_ANNOUNCED_AT_ONCE = 200
_LEASES_AT_ONCE = 500


class Roster:
    def __init__(self, server_id: str, on_end: Callable[[Connection], None]) -> None:
        self.server_id = server_id
        self.connections: dict[str, Connection] = {}
        self.by_user: dict[str, list[Connection]] = {}
        self.guests = Guests()
        self._on_end = on_end
        self._serials = itertools.count(1)
        self._overflow = 0
        self._lease_thread = Threads("leases", 1)
        self._lease_writer: Batcher[Claiming | Releasing, Claim] = Batcher(
            lambda changes: self._lease_thread.run(leases().change, changes), size=_LEASES_AT_ONCE
        )
        self._presence_thread = Threads("presence", 1)
        self._leases_in_doubt = False
        self._unannounced: set[str] = set()  # These are connections whose claim never reached Redis.
        self._presence: dict[str, bool] = {}
        self._presence_changed = asyncio.Event()

    def admit(self, wire: Wire, connection_class: type[Connection] = Connection) -> Connection:
        """Returns the new connection, which is already closed if the server is at capacity."""
        full = self._is_full()
        connection = connection_class(f"{self.server_id}.{next(self._serials)}", wire, self._ended)
        self.connections[connection.id] = connection
        metrics.connections.set(len(self.connections))
        if full:
            connection.overflow = True
            self._overflow += 1
            if self._overflow > settings.BELFRY_OVERFLOW_CONNECTIONS or not self.by_user:
                connection.close(closes.AT_CAPACITY)
        return connection

    def seat_guest(self, connection: Connection, address: str, *, may_wait: bool = False) -> Close | None:
        """Moves a new socket to the guests' places, or refuses."""
        self._overflow -= connection.overflow
        connection.overflow = False
        return self.guests.admit(connection, address, may_wait=may_wait)

    async def find_place(self, connection: Connection, user_id: str, replaces: str) -> bool:
        """Returns whether a socket that was let in above capacity may stay, in a free place or in one of its
        user's own.
        """
        if self._is_full():
            held = len(self.by_user.get(user_id, ()))
            with suppress(RedisDownError):
                held = await self._lease_thread.run(leases().count, user_id)
            own = self.by_user.get(user_id, [])
            giving_way = [connection for connection in own if connection.id == replaces]
            if held >= settings.BELFRY_MAX_CONNECTIONS_PER_USER:
                giving_way += own
            if connection.closed or not giving_way:
                return False
            giving_way[0].close(closes.REPLACED)
        connection.overflow = False
        self._overflow -= 1
        return True

    async def enrol(self, connection: Connection, replaces: str) -> None:
        own = self.by_user.setdefault(connection.user_id, [])
        own.append(connection)
        try:
            claim = await self._lease_writer.submit(Claiming(connection.lease(), replaces))
        except RedisDownError:
            # The limit holds for this server alone until the leases are restored.
            self._leases_in_doubt = True
            self._unannounced.add(connection.id)
            others = [held.id for held in own if held.id != replaces]
            staying = others[-settings.BELFRY_MAX_CONNECTIONS_PER_USER :]
            claim = Claim(evicted=[held.id for held in own if held.id not in staying])
        self._apply(connection.user_id, claim)

    def evict(self, connection_ids: Iterable[str]) -> None:
        for connection_id in connection_ids:
            if server_of(connection_id) != self.server_id:
                layer.send(
                    layer.server_group(server_of(connection_id)), {"type": "evict", "ids": [connection_id]}
                )
            elif connection := self.connections.get(connection_id):
                connection.close(closes.REPLACED)

    async def beat(self) -> None:
        try:
            beat = await self._lease_thread.run(leases().beat, self.server_id)
        except RedisDownError:
            return
        for user_id in beat.went_offline:
            self._note_presence(user_id, online=False)
        if beat.forgotten or self._leases_in_doubt:
            await self._reconcile()

    async def sweep(self) -> None:
        for connection in list(self.connections.values()):
            if connection.task is not None and connection.task.done():
                metrics.swept.labels("dead_handler").inc()
                connection.close(closes.SERVER_FAULT)
        await self._reconcile()

    async def announce_presence(self) -> None:
        await self._presence_changed.wait()
        self._presence_changed.clear()
        changes, self._presence = self._presence, {}
        try:
            for online in (True, False):
                alike = [user_id for user_id in changes if changes[user_id] is online]
                for user_ids in batched(alike, _ANNOUNCED_AT_ONCE):
                    await self._presence_thread.query(presence.announce, user_ids, online=online)
                    for user_id in user_ids:
                        del changes[user_id]
        finally:
            if changes:
                self._presence = changes | self._presence
                self._presence_changed.set()

    async def retire(self) -> None:
        with suppress(RedisDownError):
            await self._lease_thread.run(leases().retire, self.server_id)

    def log_statistics(self, *, subscriptions: int) -> None:
        if self.connections:
            logger.info(
                "Connections: sockets=%d users=%d subscriptions=%d slow=%d limit=%d",
                len(self.connections),
                len(self.by_user),
                subscriptions,
                sum(connection.outbox.congested for connection in self.connections.values()),
                settings.BELFRY_MAX_CONNECTIONS,
            )

    def _is_full(self) -> bool:
        return len(self.connections) - self._overflow - len(self.guests) >= settings.BELFRY_MAX_CONNECTIONS

    def _ended(self, connection: Connection) -> None:
        del self.connections[connection.id]
        metrics.connections.set(len(self.connections))
        self._overflow -= connection.overflow
        self._unannounced.discard(connection.id)
        if connection.guest_address is not None:
            self.guests.leave(connection)
        own = self.by_user.get(connection.user_id, [])
        if connection in own:
            own.remove(connection)
            if not own:
                del self.by_user[connection.user_id]
            self._release(connection.id, connection.user_id)
        self._on_end(connection)

    def _release(self, connection_id: str, user_id: str) -> None:
        self._lease_writer.submit(Releasing(connection_id, user_id)).add_done_callback(self._released)

    def _released(self, result: asyncio.Future[Claim]) -> None:
        if result.exception():
            self._leases_in_doubt = True

    def _apply(self, user_id: str, claim: Claim) -> None:
        self.evict(claim.evicted)
        if claim.came_online:
            self._note_presence(user_id, online=True)

    def _note_presence(self, user_id: str, *, online: bool) -> None:
        self._presence[user_id] = online
        self._presence_changed.set()

    async def _reconcile(self) -> None:
        """Makes the store agree with this process, after data, a release or an eviction was lost."""
        self._leases_in_doubt = False
        enrolled = [connection for own in self.by_user.values() for connection in own]
        await self._lease_writer.caught_up()
        try:
            held = await self._lease_thread.run(leases().held_by, self.server_id)
            for connection_id in held.keys() - self.connections.keys():
                metrics.swept.labels("stale_lease").inc()
                self._release(connection_id, held[connection_id])
            missing = [
                connection for connection in enrolled if connection.id not in held and not connection.closed
            ]
            metrics.swept.labels("missing_lease").inc(len(missing))
            claimings = [Claiming(connection.lease(), restoring=True) for connection in missing]
            claims = await asyncio.gather(*map(self._lease_writer.submit, claimings))
            for connection, claim in zip(missing, claims, strict=True):
                # Peers heard long ago of those whose leases were merely lost.
                news = claim.came_online and connection.id in self._unannounced
                self._unannounced.discard(connection.id)
                self._apply(connection.user_id, Claim(claim.evicted, news))
        except RedisDownError:
            self._leases_in_doubt = True
