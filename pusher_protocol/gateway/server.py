"""The Pusher side of this web process. It starts with the first Pusher socket."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from django.conf import settings

from core.text.jsontext import Json
from pusher_protocol.gateway import closes, journal
from pusher_protocol.gateway.census import MOVED
from pusher_protocol.gateway.channels import Channels
from pusher_protocol.gateway.connection import OpenApp, PusherConnection
from pusher_protocol.models import App
from pusher_protocol.services import apps, sockets
from pusher_protocol.services.console import Line
from realtime.events import epoch
from realtime.gateway import process
from realtime.gateway.batcher import Batcher
from realtime.gateway.threads import Threads

_ADMITTED_AT_ONCE = 200
_BATCHES_APART = 0.01  # seconds


class Server:
    def __init__(self, gateway: process.Gateway) -> None:
        self.gateway = gateway
        # These sockets need no login, so they have threads of their own, and no user waits behind them.
        self._threads = Threads("pusher", 2)
        self.channels = Channels(gateway, self._threads)
        self.journal = self.channels.journal
        self.open_apps: dict[str, OpenApp] = {}  # These are by namespace.
        self.apps_changed = asyncio.Event()
        self._line: Batcher[str, tuple[App | None, str]] = Batcher(
            lambda keys: self._threads.query(_apps_with_epoch, keys),
            size=_ADMITTED_AT_ONCE,
            apart=_BATCHES_APART,
        )
        gateway.repeat("counting Pusher sockets", self.channels.step, pause=0)
        gateway.repeat("storing Pusher webhooks", self.journal.step, pause=journal.PAUSE)
        gateway.repeat("checking Pusher apps", self._check_apps, pause=0)

    async def admit(self, connection: PusherConnection, key: str) -> None:
        """Gives the socket its app, or closes it."""
        app, connection.epoch = await self._line.submit(key)
        if app is None or not app.admits(connection.origin):
            connection.close(closes.BAD_ORIGIN if app else closes.NO_APP)
            if app:
                self.journal.show(app, Line("Origin refused", detail=connection.origin))
        elif not connection.closed:
            open_app = self.open_apps.setdefault(app.namespace, OpenApp(app, self._note_leaving))
            connection.join(open_app)
            self._update(open_app, app)
            self.journal.show(app, Line("Connected", connection.socket_id, detail=connection.origin))

    def _note_leaving(self, connection: PusherConnection, cause: str) -> None:
        self.channels.leave_all(connection)
        self.journal.show(connection.app, Line("Disconnected", connection.socket_id, detail=cause))
        if not connection.open_app.connections:
            del self.open_apps[connection.app.namespace]

    async def _check_apps(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(settings.BELFRY_CHECK_INTERVAL):
                await self.apps_changed.wait()
        self.apps_changed.clear()
        if open_apps := list(self.open_apps.values()):
            found = await self._threads.query(apps.by_keys, [open_app.app.key for open_app in open_apps])
            for open_app in open_apps:
                app = found.get(open_app.app.key)
                if app and app.namespace == open_app.app.namespace:
                    self._update(open_app, app)
                else:
                    for connection in list(open_app.connections):
                        connection.close(closes.APP_CHANGED)

    def _update(self, open_app: OpenApp, app: App) -> None:
        earlier, open_app.app = open_app.app, app
        if app.origins != earlier.origins:
            for connection in list(open_app.connections):
                if not app.admits(connection.origin):
                    connection.close(closes.BAD_ORIGIN)


running: Server | None = None


def server() -> Server:
    global running
    if running is None or running.gateway is not process.gateway():
        running = Server(process.gateway())
    return running


def plug_in() -> None:
    process.receivers |= {apps.CHANGED: _hear_of_apps, MOVED: _hear_of_move}
    process.answerers |= {sockets.LIST: _list, sockets.TERMINATE: _terminate}


def _apps_with_epoch(keys: Sequence[str]) -> list[tuple[App | None, str]]:
    found = apps.by_keys(set(keys))
    current = epoch.current() if found else ""
    return [(found.get(key), current) for key in keys]


def _hear_of_apps(message: Json) -> None:
    if running:
        running.apps_changed.set()


def _hear_of_move(message: Json) -> None:
    if running and running.open_apps and message["server"] != running.gateway.server_id:
        running.channels.needed.set()


def _connections(question: Json) -> dict[PusherConnection, None]:
    open_app = running.open_apps.get(question["namespace"]) if running else None
    return open_app.connections if open_app else {}


def _list(question: Json) -> Json:
    connections = _connections(question)
    described = [
        {
            "socket_id": connection.socket_id,
            "user_id": connection.user and connection.user.user_id,
            "origin": connection.origin,
            "connected_at": connection.connected_at,
            "resumable": connection.cursors is not None,
            "channels": [
                subscription.feed.channel for subscription in server().channels.of(connection).values()
            ],
        }
        for connection in islice(reversed(connections), sockets.LISTED_PER_SERVER)
    ]
    return {"total": len(connections), "sockets": described}


def _terminate(question: Json) -> Json:
    """A socket is the user's if it has signed in as them, or is in a presence channel as them."""
    for connection in list(_connections(question)):
        members = [subscription.member for subscription in server().channels.of(connection).values()]
        if any(member and member.user_id == question["user_id"] for member in (connection.user, *members)):
            connection.close(closes.TERMINATED)
    return {}
