"""PostgreSQL, with few round trips, and where one piece of work waits in vain at most once."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db.backends.postgresql import base
from django.db.utils import DatabaseErrorWrapper
from django.utils.functional import cached_property
from psycopg import Error, InternalError, OperationalError
from psycopg.pq import TransactionStatus
from psycopg_pool import PoolTimeout

from core.db import timeouts
from core.db.postgresql import session
from core.db.postgresql.statements import Bound, Result, Statements, is_plannable

# Django asks for a new connection while it unwinds a transaction whose old one was given up.
_UNWINDING = 0.05
# These are the beginnings of the SQLSTATEs that say nothing against the work itself.
_OUTAGE_STATES = (
    "08",  # the connection
    "25006",  # The server is read-only, as during a failover.
    "25P03",  # It ended a transaction that stood still.
    "25P04",  # It ended a transaction that took too long.
    "28",  # the login
    "40",  # This is a deadlock, or another forced rollback.
    "53",  # There is no disk, memory or connections.
    "55",  # a lock
    "57",  # This is a timeout or a shutdown.
    "58",  # The server's files have failed.
)


class _Errors(DatabaseErrorWrapper):
    """Makes OperationalError mean an outage, and nothing else, so that callers know what to try again."""

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        if isinstance(error, Error) and error.sqlstate:
            if error.sqlstate.startswith(_OUTAGE_STATES):
                kind = OperationalError
            elif isinstance(error, OperationalError):
                kind = InternalError  # An example is a row that is too large for its index.
        super().__exit__(kind, error, traceback)


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._deferred: list[Bound] = []

    @cached_property
    def wrap_database_errors(self) -> DatabaseErrorWrapper:
        return _Errors(self)

    def is_behind_pooler(self) -> bool:
        self.ensure_connection()
        return bool(self.connection.is_shared)

    def chunked_cursor(self) -> Any:
        """Behind a pooler, a cursor in the server lasts only as long as its transaction."""
        return self.cursor() if self.is_behind_pooler() and self.autocommit else super().chunked_cursor()

    def can_prepare(self, sql: str) -> bool:
        """Returns whether the statement may be prepared.

        Whoever watches the queries, such as a test or a debugging tool, gets them through a cursor.
        """
        return (
            settings.BELFRY_PREPARED_STATEMENTS
            and is_plannable(sql)
            and not (self.queries_logged or self.execute_wrappers)
            and "isolation_level" not in self.settings_dict["OPTIONS"]
        )

    def run_prepared(self, sql: str, params: Sequence[Any]) -> Result:
        self.defer(sql, params)
        return self._run_deferred()

    def defer(self, sql: str, params: Sequence[Any]) -> None:
        """Holds a statement back until the transaction's next one, whichever way that is made."""
        self.validate_no_broken_transaction()
        if self.connection is None:
            self.ensure_connection()
        with self.wrap_database_errors:
            if not hasattr(self.connection, "statements"):
                self.connection.statements = Statements(self.connection, shared=self.connection.is_shared)
            self._deferred.append(self.connection.statements.bind(sql, params))

    def _run_deferred(self) -> Result:
        waiting, self._deferred = self._deferred, []
        with self.wrap_database_errors:
            return self.connection.statements.run(waiting)

    def _cursor(self, name: str | None = None) -> Any:
        if self._deferred and not self.needs_rollback:
            self._run_deferred()
        elif self._begins_shared_transaction():
            with self.wrap_database_errors:
                self.connection.execute(session.for_transaction())
        return super()._cursor(name)  # type: ignore[misc]

    def _begins_shared_transaction(self) -> bool:
        return (
            not self.autocommit
            and self.connection is not None
            and self.connection.is_shared
            and self.connection.pgconn.transaction_status == TransactionStatus.IDLE
        )

    def _commit(self) -> None:
        if self._deferred:
            self._deferred.append(Bound(b"COMMIT"))
            self._run_deferred()
        else:
            super()._commit()  # type: ignore[misc]

    def _rollback(self) -> None:
        self._deferred.clear()
        super()._rollback()  # type: ignore[misc]

    def _savepoint_rollback(self, sid: str) -> None:
        self._deferred.clear()  # Those from before the savepoint ran when it was made.
        super()._savepoint_rollback(sid)  # type: ignore[misc]

    def _close(self) -> None:
        self._deferred.clear()
        super()._close()  # type: ignore[misc]

    def _configure_connection(self, connection: Any) -> bool:
        super()._configure_connection(connection)  # type: ignore[misc]
        connection.is_shared = session.is_shared(connection)
        if not connection.is_shared:
            connection.execute(session.for_connection())
        return True

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """Takes a sound connection from the pool.

        CONN_HEALTH_CHECKS would cost every request a round trip.
        """
        while True:
            connection = self._take(conn_params)
            if not self.pool or _is_usable(connection):  # type: ignore[attr-defined]
                return connection
            connection.close()
            self.pool.putconn(connection)  # type: ignore[attr-defined]

    def _take(self, conn_params: dict[str, Any]) -> Any:
        if timeouts.gave_up_since(time.monotonic() - _UNWINDING):
            raise OperationalError("PostgreSQL did not answer a moment ago")
        try:
            return super().get_new_connection(conn_params)
        except PoolTimeout:
            timeouts.note_giving_up()
            raise


def _is_usable(connection: Any) -> bool:
    with suppress(OperationalError):
        if connection.is_sound():
            if not connection.is_shared:
                connection.guard(idle_seconds=settings.BELFRY_TRANSACTION_IDLE_TIMEOUT)
            return True
    return False
