"""The line in which sockets wait to log in.

When a server dies, all its clients come at once. They are let in many at a time, and those who would
time out in the line are told when to come back, so that no work goes to a client that has given up.
"""

import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings

from accounts.auth.credentials import Credential, Revoked
from core.background.isolation import isolating
from core.db.transactions import OUTAGES
from core.errors import Unauthenticated
from core.text.jsontext import Json
from realtime.gateway.batcher import Batcher
from realtime.gateway.closes import CROWDED, Close
from realtime.gateway.handshake import Handshake
from realtime.gateway.threads import Threads
from realtime.services.joining import GUEST_CREDENTIAL, Asking, GuestsOff, Joined, join_all, join_guests

_AT_ONCE = 200
_BATCHES_APART = 0.01  # seconds
_LONGEST_WAIT = 60
_THREADS = 2  # With two, one slow batch does not stop the line.

Entry = tuple[Credential, Joined]


class _Waiting(NamedTuple):
    handshake: Handshake
    auth: Json
    credential: Credential | None  # This is set if it has been read already.


class Line(ABC):
    def __init__(self) -> None:
        self._booked_until = 0.0
        self.logging_in = 0  # This counts sockets between `auth` and its answer.

    def refusal(self) -> Close | None:
        """Returns a refusal if the line is full.

        The line holds about a second's work, and each refused client is given a turn at that pace.
        """
        if self.logging_in < settings.BELFRY_MAX_WAITING_LOGINS:
            return None
        now = time.monotonic()
        self._booked_until = max(self._booked_until, now) + 1 / settings.BELFRY_MAX_WAITING_LOGINS
        return CROWDED._replace(retry_after=round(1 + (self._booked_until - now) % _LONGEST_WAIT, 1))

    @abstractmethod
    async def enter(self, handshake: Handshake, auth: Json) -> Entry: ...


class GuestAdmission(Line):
    """Guests have a line and a thread of their own, so that no user waits behind them."""

    def __init__(self) -> None:
        super().__init__()
        self.threads = Threads("guests", 1)
        self._line: Batcher[Asking, Joined | None] = Batcher(
            lambda batch: self.threads.query(join_guests, batch), size=_AT_ONCE, apart=_BATCHES_APART
        )

    async def enter(self, handshake: Handshake, auth: Json) -> Entry:
        asking = Asking(GUEST_CREDENTIAL, auth.get("cursors") or {}, auth.get("epoch"))
        if (joined := await self._line.submit(asking)) is None:
            raise GuestsOff
        return GUEST_CREDENTIAL, joined


class Admission(Line):
    def __init__(self) -> None:
        super().__init__()
        threads = Threads("admission", _THREADS)
        self._line: Batcher[_Waiting, Entry] = Batcher(
            lambda batch: threads.query(_check_all, batch),
            size=_AT_ONCE,
            apart=_BATCHES_APART,
            parallel=_THREADS,
        )
        self._outside_threads = Threads("outside", _THREADS)
        self._strangers: Counter[str] = Counter()  # This counts sockets that have not logged in, by address.

    def arrive(self, address: str) -> bool:
        """Counts a new socket, and returns whether there is capacity for it.

        Either way, call `depart` once it has logged in or gone.
        """
        self._strangers[address] += 1
        return self._strangers[address] <= settings.BELFRY_MAX_UNAUTHENTICATED

    def depart(self, address: str) -> None:
        self._strangers[address] -= 1
        if not self._strangers[address]:
            del self._strangers[address]

    async def enter(self, handshake: Handshake, auth: Json) -> Entry:
        credential = None
        try:
            if handshake.is_outside(auth.get("token")):
                # It may have to wait for the adopter's keys, and must not do that in the line.
                credential = await self._outside_threads.query(handshake.credential, auth.get("token"))
            return await self._line.submit(_Waiting(handshake, auth, credential))
        except Unauthenticated as refusal:
            handshake.note_failure(refusal)
            raise


def _check_all(batch: Sequence[_Waiting]) -> list[Entry | Exception]:
    read = [_read(login) for login in batch]
    entries = iter(isolating(_join, [outcome for outcome in read if isinstance(outcome, Asking)]))
    return [next(entries) if isinstance(outcome, Asking) else outcome for outcome in read]


def _read(waiting: _Waiting) -> Asking | Exception:
    auth = waiting.auth
    try:
        credential = waiting.credential or waiting.handshake.credential(auth.get("token"))
        return Asking(credential, auth.get("cursors") or {}, auth.get("epoch"))
    except OUTAGES:
        raise
    except Exception as error:
        return error


def _join(askings: Sequence[Asking]) -> list[Entry | Exception]:
    return [
        (asking.credential, joined) if joined else Revoked()
        for asking, joined in zip(askings, join_all(askings), strict=True)
    ]
