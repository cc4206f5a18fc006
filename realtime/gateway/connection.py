"""One socket: who it is, and the timer that ends it."""

import asyncio
import math
import time
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from django.conf import settings

from accounts.auth.credentials import Credential
from core.text.jsontext import Json
from realtime import metrics
from realtime.events.frames import frame
from realtime.gateway import closes
from realtime.gateway.closes import Close
from realtime.gateway.outbox import Outbox
from realtime.gateway.wire import Wire
from realtime.leases.base import Lease, server_of

_PING = frame("ping", {})
# A timer this late means that the process stood still, and that pongs may be waiting unread.
_STALL = 1.0
_PING_ROUNDS = 50  # There are this many in one interval.


class Connection:
    outbox_class = Outbox

    __slots__ = (
        "_answer_by", "_next_ping", "_on_end", "_pinged_at", "_timer", "active_at", "busy", "catching_up",
        "closed", "connected_at", "credential", "device", "epoch", "guest_address", "id", "joins", "outbox",
        "overflow", "platform", "task", "user_id",
    )  # fmt: skip

    def __init__(self, connection_id: str, wire: Wire, on_end: Callable[["Connection"], None]) -> None:
        self.id = connection_id
        self.outbox = self.outbox_class(wire, on_overflow=self._overflowed)
        self.task = asyncio.current_task()
        self.connected_at = self.active_at = time.time()
        self.credential: Credential | None = None
        self.user_id = self.epoch = self.platform = ""
        self.device = "other"
        self.guest_address: str | None = None  # This is set once it holds a guest's place.
        # These are rooms that the server is about to join it to, after these seqs.
        self.joins: dict[str, int] = {}
        self.overflow = False  # It was let in above capacity, in case it replaces another.
        self.busy = False  # It is in a command, and so not reading pongs.
        self.catching_up = self.closed = False
        self._on_end = on_end
        self._next_ping = self._answer_by = math.inf
        self._pinged_at = 0.0
        self._timer = asyncio.get_running_loop().call_later(settings.BELFRY_AUTH_TIMEOUT, self._auth_overdue)

    @property
    def is_guest(self) -> bool:
        return self.guest_address is not None

    def log_in(self, credential: Credential) -> None:
        """Takes a credential, at the first login and at each renewal."""
        self.credential, self.user_id = credential, credential.user_id
        self._next_ping = min(self._next_ping, ping_after(time.monotonic()))
        if not self.closed:
            self._set_timer()

    def heard(self, *, pong: bool) -> None:
        """Notes that a frame has arrived.

        Any frame shows life: behind a long replay, the ping itself may be slow to arrive.
        """
        self._answer_by = math.inf
        if pong and self._pinged_at:
            metrics.ping.observe(time.monotonic() - self._pinged_at)
            self._pinged_at = 0.0

    def close(self, why: Close, **fields: object) -> None:
        if self.closed:
            return
        self.outbox.close(why.error_frame(**fields), why.code, why.cause)
        self.end(why.cause)

    def end(self, cause: str) -> None:
        """Frees all that the socket held, at once, without waiting for the client."""
        if self.closed:
            return
        self.closed = True
        self.task = None
        self._timer.cancel()
        self.outbox.abandon()
        metrics.closes.labels(cause).inc()
        metrics.connection_duration.observe(time.time() - self.connected_at)
        self._on_end(self)

    def lease(self) -> Lease:
        return Lease(self.id, self.user_id, self.connected_at, self.device, self.platform)

    def describe(self, rooms: Iterable[str]) -> Json:
        return {
            "id": self.id,
            "server": server_of(self.id),
            "user_id": self.user_id,
            "device": self.device,
            "platform": self.platform,
            "connected_at": datetime.fromtimestamp(self.connected_at, UTC),
            "last_activity": datetime.fromtimestamp(self.active_at, UTC),
            "rooms": list(rooms),
        }

    def _overflowed(self) -> None:
        self.close(closes.TOO_SLOW)

    def _auth_overdue(self) -> None:
        if self.busy:  # Its `auth` came in time, and the server is the slow one.
            self._timer = asyncio.get_running_loop().call_later(_STALL, self._auth_overdue)
        else:
            self.close(closes.AT_CAPACITY if self.overflow else closes.NO_AUTH)

    def _time_left(self) -> tuple[float, float]:
        """Returns the seconds until the credential expires, and until the socket counts as idle."""
        assert self.credential is not None
        now = time.time()
        idle_at = self.active_at + (settings.BELFRY_IDLE_TIMEOUT or math.inf)
        return self.credential.expires_at - now, idle_at - now

    def _set_timer(self) -> None:
        self._timer.cancel()
        now = time.monotonic()
        delay = max(0.005, min(*self._time_left(), self._next_ping - now, self._answer_by - now))
        self._timer = asyncio.get_running_loop().call_later(delay, self._tick)

    def _tick(self) -> None:
        now = time.monotonic()
        until_expiry, until_idle = self._time_left()
        if now >= self._answer_by and (self.busy or now > self._answer_by + _STALL):
            self._answer_by = now + _STALL
        if until_expiry <= 0:
            self.close(closes.EXPIRED)
        elif now >= self._answer_by:
            self.close(closes.SILENT)
        elif until_idle <= 0:
            self.close(closes.IDLE)
        else:
            if now >= self._next_ping:
                self._next_ping, self._pinged_at = ping_after(now), now
                self._answer_by = min(self._answer_by, now + settings.BELFRY_PING_TIMEOUT)
                self.outbox.jump_queue(_PING)
            self._set_timer()


def ping_after(now: float) -> float:
    """Sockets are pinged in rounds, since waking the process costs more than a ping does."""
    step = settings.BELFRY_PING_INTERVAL / _PING_ROUNDS
    return (now // step + _PING_ROUNDS) * step
