"""One Pusher socket, and the app that it belongs to."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from core.text.jsontext import Json
from pusher_protocol import frames, names
from pusher_protocol.gateway.closes import translated
from pusher_protocol.models import App
from realtime.gateway import closes
from realtime.gateway.closes import Close
from realtime.gateway.connection import Connection, ping_after
from realtime.gateway.outbox import Outbox
from realtime.gateway.wire import Wire

_PING = frames.notice("pusher:ping")


class Member(NamedTuple):
    user_id: str
    info: str  # This is JSON.


@dataclass(slots=True, eq=False)
class OpenApp:
    """This is an app that has sockets on this server. Its settings are read again and again."""

    app: App
    on_leaving: Callable[["PusherConnection", str], None]
    connections: dict["PusherConnection", None] = field(default_factory=dict)


class _QuietOutbox(Outbox):
    __slots__ = ()

    def _warn(self, event: str, utilization: float) -> None:
        """Pusher's protocol has no warning for a slow reader."""


class PusherConnection(Connection):
    """To the roster it is a guest. Whoever signs in on it is the app's user, and none of Belfry's."""

    outbox_class = _QuietOutbox

    __slots__ = ("_activity", "_silences", "cursors", "open_app", "origin", "socket_id", "user", "watchlist")

    open_app: OpenApp

    def __init__(self, connection_id: str, wire: Wire, on_end: Callable[[Connection], None]) -> None:
        super().__init__(connection_id, wire, on_end)
        self.socket_id = self.origin = ""  # It has an id once it belongs to an app.
        self.user: Member | None = None
        self.watchlist: Sequence[str] = ()
        self.cursors: Json | None = None  # These are by channel. A plain client has sent none.
        self._activity = self._silences = 0
        self._wait()

    @property
    def app(self) -> App:
        return self.open_app.app

    def join(self, open_app: OpenApp) -> None:
        self.open_app, self.socket_id = open_app, names.new_socket_id()
        open_app.connections[self] = None

    def heard(self, *, pong: bool) -> None:
        self._silences = 0
        if not pong:
            self.active_at = time.time()

    def close(self, why: Close, **fields: object) -> None:
        super().close(translated(why))

    def end(self, cause: str) -> None:
        if self.socket_id and not self.closed:
            del self.open_app.connections[self]
            self.open_app.on_leaving(self, cause)
        super().end(cause)

    def _wait(self) -> None:
        self._timer.cancel()
        now = time.monotonic()
        self._timer = asyncio.get_running_loop().call_later(ping_after(now) - now, self._tick)

    def _tick(self) -> None:
        """Pings a socket that was silent for a whole interval, and closes it after another."""
        activity = self.outbox.wire.activity()
        if self.busy or activity != self._activity:
            self._activity, self._silences = activity, 0
        self._silences += 1
        if self._silences > 2:
            self.close(closes.SILENT)
            return
        if self._silences == 2:
            self.outbox.jump_queue(_PING)
        self._wait()
