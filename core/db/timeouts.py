"""Bounds the wait for PostgreSQL.

A frozen server still has its packets acknowledged and enforces no statement timeout, so only the client
can give up. It cancels its query then, or a server that is only slow would go on with it.
Servers and workers set a limit; commands such as `migrate` wait as long as it takes.
"""

import select
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

import psycopg
from psycopg_pool import ConnectionPool

_TRUSTED_FOR = 10
_CANCEL_TIMEOUT = 0.5

# With these, PostgreSQL itself ends what a client has left behind when it died, froze or was cut off.
_GUARDS = """
    SET idle_in_transaction_session_timeout = {idle_ms:d};
    SET tcp_keepalives_idle = 60; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3
"""
_WATCH_CLIENT = "SET client_connection_check_interval = 1000"

_limit: float | None = None
_gave_up_at = 0.0
_suspended = ContextVar("without_timeout", default=False)


def give_up_after(seconds: float | None) -> None:
    global _limit
    _limit = seconds


def is_limited() -> bool:
    """Returns whether this process is a server or a worker."""
    return _limit is not None


def note_giving_up() -> None:
    global _gave_up_at
    _gave_up_at = time.monotonic()


def gave_up_since(moment: float) -> bool:
    """Returns whether a wait in this process has timed out since then, by `time.monotonic`."""
    return _gave_up_at > moment


def was_too_slow(error: Exception) -> bool:
    """Returns whether the error is that of a query which timed out on a server that still answers."""
    return isinstance(error.__cause__, psycopg.errors.QueryCanceled)


@contextmanager
def without_timeout() -> Iterator[None]:
    """Lifts the timeout for work whose statements may rightly take long, such as an erasure."""
    token = _suspended.set(True)
    try:
        yield
    finally:
        _suspended.reset(token)


class BoundedConnection(psycopg.Connection[Any]):
    _used_at = 0.0
    _is_guarded = False

    def guard(self, *, idle_seconds: float) -> None:
        """Has PostgreSQL end what this client leaves behind.

        That is only for servers and workers, since a command may rightly pause in a transaction.
        """
        if self._is_guarded or _limit is None:
            return
        self.execute(_GUARDS.format(idle_ms=int(idle_seconds * 1000)))
        with suppress(psycopg.errors.InvalidParameterValue):  # A server on Windows cannot do it.
            self.execute(_WATCH_CLIENT)
        self._is_guarded = True

    def is_sound(self) -> bool:
        """Returns whether the connection can still be used.

        A server that ends a connection says so. Only one that has lain idle may have died unheard.
        """
        news = select.poll()
        news.register(self.fileno(), select.POLLIN)
        if time.monotonic() - self._used_at < _TRUSTED_FOR and not news.poll(0):
            return True
        try:
            ConnectionPool.check_connection(self)
        except psycopg.Error:
            return False
        return True

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        self._used_at = time.monotonic()
        if timeout is not None or _limit is None or _suspended.get():
            return super().wait(gen, interval, timeout)
        try:
            return super().wait(gen, interval, _limit)
        except psycopg.errors._WaitTimeout:
            if not (is_cancelled := self._cancel()):
                note_giving_up()
            self.pgconn.finish()
            kind = psycopg.errors.QueryCanceled if is_cancelled else psycopg.OperationalError
            raise kind(f"PostgreSQL did not answer within {_limit} s") from None

    def _cancel(self) -> bool:
        """Cancels the query, and returns whether the server answered.

        If it did, only this query was slow, and other work may go on.
        """
        if not psycopg.capabilities.has_cancel_safe():  # Before version 17, libpq would wait without limit.
            return False
        try:
            self.cancel_safe(timeout=_CANCEL_TIMEOUT)
        except psycopg.Error:
            return False
        return True
