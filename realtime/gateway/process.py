"""The gateway of this web process: its parts, its background work, and its orderly end."""

import asyncio
import re
import secrets
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from django.conf import settings

from core.backends.redis import RedisDownError
from core.errors import Unavailable
from core.text.jsontext import Json
from realtime import lifecycle, metrics
from realtime.gateway import acks, closes
from realtime.gateway.admission import Admission, GuestAdmission
from realtime.gateway.client_events import ClientEvents
from realtime.gateway.connection import Connection
from realtime.gateway.feed import ClientEvent
from realtime.gateway.hub import Hub
from realtime.gateway.listener import Listener
from realtime.gateway.roster import Roster
from realtime.gateway.shared_commands import SharedCommands
from realtime.gateway.threads import Parser, Threads, repeat, spawn
from realtime.leases import leases
from realtime.leases.base import server_of

_BEAT_INTERVAL = 1
_DRAIN_STEP = 0.05
_ANSWER_PAUSE = 0.25

# Another protocol adds itself here when the web process starts.
# These take messages from the layer, by their type.
receivers: dict[str, Callable[[Json], None]] = {}
# These give this server's part of the answer to a question, by what it is about.
answerers: dict[str, Callable[[Json], Json]] = {}


class Gateway:
    def __init__(self) -> None:
        host = re.sub(r"[^A-Za-z0-9-]", "-", socket.gethostname())[:40]
        self.server_id = f"{host}-{secrets.token_hex(4)}"
        self.loop = asyncio.get_running_loop()
        self.threads = Threads("socket", settings.BELFRY_SOCKET_THREADS)
        # These are apart, so that a slow database does not hold up a ping.
        self.redis_threads = Threads("redis", 2)
        self.parser = Parser()
        self.shared_commands = SharedCommands()
        self.listener = Listener(self.server_id, self._receive, lambda rooms: self.hub.verify(rooms))
        self.hub = Hub(self.listener, self.threads, self.server_id)
        self.client_events = ClientEvents(self.hub)
        self.subscriptions = self.hub.subscriptions
        self.roster = Roster(self.server_id, self._leave_rooms)
        self.admission = Admission()
        self.guest_admission = GuestAdmission()
        self.acks = acks.Acks(self.threads)
        beat_interval = min(_BEAT_INTERVAL, settings.BELFRY_LEASE_TIME / 4)
        self._tasks = [spawn(self.listener.run()), *self.hub.start()]
        self.repeat("storing acks", self.acks.store_batch, pause=acks.PAUSE_BETWEEN_BATCHES)
        self.repeat("renewing leases", self.roster.beat, pause=beat_interval)
        self.repeat("announcing presence", self.roster.announce_presence, pause=0.2)
        self.repeat("sweeping", self.roster.sweep, pause=settings.BELFRY_SWEEP_INTERVAL)
        self.repeat("logging statistics", self._log_statistics, pause=settings.BELFRY_STATS_INTERVAL)

    async def drain(self) -> None:
        """Sends the clients away a few at a time, so that they do not all reach the other servers at once."""
        lifecycle.stopping.set()
        ends_at = self.loop.time() + settings.BELFRY_DRAIN_TIME
        total = len(self.roster.connections)
        while self.roster.connections:
            share_left = max(0, ends_at - self.loop.time()) / (settings.BELFRY_DRAIN_TIME or 1)
            for connection in list(self.roster.connections.values())[int(total * share_left) :]:
                connection.close(closes.RESTARTING)
            await asyncio.sleep(_DRAIN_STEP)
        with suppress(Unavailable):
            await self.acks.stored()
        self.stop()
        await self.roster.retire()

    def repeat(self, doing: str, step: Callable[[], Awaitable[object]], *, pause: float) -> None:
        """Repeats a step until the gateway stops."""
        self._tasks.append(spawn(repeat(doing, step, pause=pause)))

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()

    def answer(self, question: Json) -> Json:
        """Returns this server's part of a call in `realtime.services.directory`."""
        own = {"all": self._count_all, "room": self._users_in_room}
        answerer = (own | answerers).get(question["about"], self._find_connections)
        return {"server": self.server_id, **answerer(question)}

    def _count_all(self, question: Json) -> Json:
        users = {user_id: len(own) for user_id, own in self.roster.by_user.items()}
        guests = len(self.roster.guests)
        return {"sockets": len(self.roster.connections) - guests, "guests": guests, "users": users}

    def _users_in_room(self, question: Json) -> Json:
        connections = feed.subscriptions if (feed := self.hub.feeds.get(question["room"])) else ()
        return {"users": [connection.user_id for connection in connections if not connection.is_guest]}

    def _find_connections(self, question: Json) -> Json:
        user_id, connection_id = question["user_id"], question["connection_id"]
        among = self.roster.connections.values() if user_id is None else self.roster.by_user.get(user_id, [])
        found = [connection for connection in among if connection_id in (None, connection.id)]
        described = [connection.describe(self.subscriptions.of(connection)) for connection in found]
        if question["about"] == "disconnect":
            for connection in found:
                connection.close(closes.ASKED_TO_RECONNECT if question["reconnect"] else closes.DISCONNECTED)
        return {"connections": described}

    def _receive(self, message: Json) -> None:
        if message["type"] == "items":
            self.hub.hear(message["items"])
            if due := message.get("due"):  # This comes after the hub's own call, which writes them.
                self.loop.call_soon(lambda: metrics.accept_to_socket.observe(time.time() - due))
        elif message["type"] == "client":
            if server_of((event := ClientEvent(*message["event"])).connection_id) != self.server_id:
                self.hub.hear_client(event)
        elif message["type"] == "check":
            self.hub.verify(room for room, feed in self.hub.feeds.items() if not feed.personal)
        elif message["type"] == "evict":
            self.roster.evict(message["ids"])
        elif message["type"] == "question":
            spawn(self._leave_answer(message["id"], self.answer(message)))
        elif receiver := receivers.get(message["type"]):
            receiver(message)

    async def _leave_answer(self, question_id: str, answer: Json) -> None:
        """The asker may have found Redis back a moment before this process does."""
        deadline = self.loop.time() + settings.BELFRY_ASK_TIMEOUT
        while self.loop.time() < deadline:
            with suppress(RedisDownError):
                await self.redis_threads.run(leases().answer, question_id, answer)
                return
            await asyncio.sleep(_ANSWER_PAUSE)

    async def _log_statistics(self) -> None:
        self.roster.log_statistics(subscriptions=self.subscriptions.count())

    def _leave_rooms(self, connection: Connection) -> None:
        for subscription in list(self.subscriptions.of(connection).values()):
            self.subscriptions.detach(subscription)


running: Gateway | None = None


def gateway() -> Gateway:
    """Starts it on first use, since Daphne has no start-up event."""
    global running
    if running is None or running.loop is not asyncio.get_running_loop():
        running = Gateway()
    return running
