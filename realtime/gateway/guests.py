"""The guests' places on this server, which are counted apart from the users'.

Anyone can take one. So when all are taken, a socket that a backend vouches for takes an anonymous one's.
"""

import asyncio
from collections import Counter

from django.conf import settings

from realtime import metrics
from realtime.gateway import closes
from realtime.gateway.closes import Close
from realtime.gateway.connection import Connection


class Guests:
    def __init__(self) -> None:
        self._seated = 0
        self._by_address: Counter[str | None] = Counter()
        self._anonymous: dict[Connection, None] = {}  # These are seated, and in the order of arrival.
        self._waiting: dict[Connection, asyncio.TimerHandle] = {}  # These have no place yet.

    def __len__(self) -> int:
        return self._seated + len(self._waiting)

    def admit(self, connection: Connection, address: str, *, may_wait: bool) -> Close | None:
        """Returns why the socket is refused. One that `may_wait` gets a few seconds to be vouched for."""
        if connection.is_guest:  # Its first `auth` has failed, and it holds its place still.
            return None
        refusal = self._refusal(address)
        if refusal and not (may_wait and self._anonymous):
            return refusal
        connection.guest_address = address
        if refusal:
            self._wait(connection, refusal)
        else:
            self._seat(connection)
        metrics.guests.set(len(self))
        return None

    def vouch_for(self, connection: Connection) -> None:
        """Notes that the socket has shown a backend's signature. If there is no place, it is closed."""
        if connection in self._waiting:
            if giving_way := self._giving_way(connection.guest_address):
                giving_way.close(closes.TOO_MANY_GUESTS)
            self._end_wait(connection)
        self._anonymous.pop(connection, None)

    def leave(self, connection: Connection) -> None:
        if timer := self._waiting.pop(connection, None):
            timer.cancel()
        else:
            self._anonymous.pop(connection, None)
            self._count(connection.guest_address, -1)
        metrics.guests.set(len(self))

    def _refusal(self, address: str | None) -> Close | None:
        if not settings.BELFRY_MAX_GUESTS:
            return closes.GUESTS_OFF
        if self._by_address[address] >= settings.BELFRY_MAX_GUESTS_PER_ADDRESS:
            return closes.TOO_MANY_GUESTS_THERE
        return closes.TOO_MANY_GUESTS if self._seated >= settings.BELFRY_MAX_GUESTS else None

    def _giving_way(self, address: str | None) -> Connection | None:
        """Returns the newest anonymous socket whose place is of use to this address, if one is needed."""
        refusal, newest_first = self._refusal(address), reversed(self._anonymous)
        if refusal is closes.TOO_MANY_GUESTS_THERE:
            return next((guest for guest in newest_first if guest.guest_address == address), None)
        return next(newest_first, None) if refusal else None

    def _wait(self, connection: Connection, refusal: Close) -> None:
        self._waiting[connection] = asyncio.get_running_loop().call_later(
            settings.BELFRY_AUTH_TIMEOUT, self._end_wait, connection
        )
        if len(self._waiting) > settings.BELFRY_OVERFLOW_CONNECTIONS:
            # An address that floods the line pushes out only its own sockets.
            [(busiest, _)] = Counter(guest.guest_address for guest in self._waiting).most_common(1)
            next(guest for guest in self._waiting if guest.guest_address == busiest).close(refusal)

    def _end_wait(self, connection: Connection) -> None:
        if refusal := self._refusal(connection.guest_address):
            connection.close(refusal)
        else:
            self._waiting.pop(connection).cancel()
            self._seat(connection)

    def _seat(self, connection: Connection) -> None:
        self._anonymous[connection] = None
        self._count(connection.guest_address, 1)

    def _count(self, address: str | None, change: int) -> None:
        self._seated += change
        self._by_address[address] += change
        if not self._by_address[address]:
            del self._by_address[address]
