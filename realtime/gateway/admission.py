"""The line in which sockets wait to log in.

When a server dies, all its clients come at once. They are let in many at a time, and those who would
time out in the line are told when to come back, so that no work goes to a client that has given up.
"""

import asyncio
import time
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings

from accounts.credentials import Credential, Revoked
from core.db.transactions import OUTAGES
from core.errors import Unauthenticated
from core.jsontext import Json
from realtime.gateway.closes import CROWDED, Close
from realtime.gateway.handshake import Handshake
from realtime.gateway.threads import Threads, repeat, spawn
from realtime.services.joining import Asking, Joined, join_all

_AT_ONCE = 200
_LONGEST_WAIT = 60
_THREADS = 2  # so that one slow batch does not stop the line

Entry = tuple[Credential, Joined]


class _Waiting(NamedTuple):
    handshake: Handshake
    auth: Json
    credential: Credential | None  # if it has been read already
    entry: asyncio.Future[Entry]


class Admission:
    def __init__(self) -> None:
        self._threads = Threads("admission", _THREADS)
        self._outside_threads = Threads("outside", _THREADS)
        self._line: deque[_Waiting] = deque()
        self._any = asyncio.Event()
        self._booked_until = 0.0
        self.logging_in = 0  # sockets between `auth` and its answer

    def refusal(self) -> Close | None:
        """If the line is full. It holds about a second's work, and each is given a turn at that pace."""
        if self.logging_in < settings.BELFRY_MAX_WAITING_LOGINS:
            return None
        now = time.monotonic()
        self._booked_until = max(self._booked_until, now) + 1 / settings.BELFRY_MAX_WAITING_LOGINS
        return CROWDED._replace(retry_after=round(1 + (self._booked_until - now) % _LONGEST_WAIT, 1))

    def start(self) -> list[asyncio.Task[None]]:
        return [spawn(repeat("logging sockets in", self._let_in, pause=0)) for _ in range(_THREADS)]

    async def enter(self, handshake: Handshake, auth: Json) -> Entry:
        credential = None
        entry: asyncio.Future[Entry] = asyncio.get_running_loop().create_future()
        try:
            if handshake.is_outside(auth.get("token")):
                # It may have to wait for the adopter's keys, and must not do that in the line.
                credential = await self._outside_threads.query(handshake.credential, auth.get("token"))
            self._line.append(_Waiting(handshake, auth, credential, entry))
            self._any.set()
            return await entry
        except Unauthenticated as refusal:
            handshake.note_failure(refusal)
            raise

    async def _let_in(self) -> None:
        while not self._line:
            self._any.clear()
            await self._any.wait()
        batch = [self._line.popleft() for _ in range(min(len(self._line), _AT_ONCE))]
        try:
            outcomes = await self._threads.query(_check_all, batch)
        except Exception as error:
            outcomes = [error] * len(batch)
        for each, outcome in zip(batch, outcomes, strict=True):
            if each.entry.cancelled():
                continue
            if isinstance(outcome, Exception):
                each.entry.set_exception(outcome)
            else:
                each.entry.set_result(outcome)


def _check_all(batch: Sequence[_Waiting]) -> list[Entry | Exception]:
    read = [_read(each) for each in batch]
    entries = iter(_join([each for each in read if isinstance(each, Asking)]))
    return [next(entries) if isinstance(each, Asking) else each for each in read]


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
    """A fault in one user's data keeps nobody else out."""
    if not askings:
        return []
    try:
        return [
            (asking.credential, joined) if joined else Revoked()
            for asking, joined in zip(askings, join_all(askings), strict=True)
        ]
    except OUTAGES:
        raise
    except Exception as error:
        return [error] if len(askings) == 1 else [_join([each])[0] for each in askings]
