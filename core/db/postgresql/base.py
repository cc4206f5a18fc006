"""PostgreSQL, where one piece of work waits in vain at most once."""

import time
from typing import Any

from django.db.backends.postgresql import base
from psycopg import OperationalError
from psycopg_pool import PoolTimeout

from core.db import patience

# Django asks for a new connection while it unwinds a transaction whose old one was given up.
_UNWINDING = 0.05


# The planner cannot see how long a list in a parameter is. If it also took random reads for a spinning
# disk's, it would rather read all users than look up one, and compile the query first.
_PLANNER = "SET random_page_cost = 1.1; SET jit = off"


class DatabaseWrapper(base.DatabaseWrapper):
    def _configure_connection(self, connection: Any) -> bool:
        super()._configure_connection(connection)  # type: ignore[misc]
        connection.execute(_PLANNER)
        return True

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """In place of CONN_HEALTH_CHECKS, which would cost every request a round trip."""
        while True:
            connection = self._take(conn_params)
            if not self.pool or connection.is_sound():  # type: ignore[attr-defined]
                return connection
            connection.close()
            self.pool.putconn(connection)  # type: ignore[attr-defined]

    def _take(self, conn_params: dict[str, Any]) -> Any:
        if patience.gave_up_since(time.monotonic() - _UNWINDING):
            raise OperationalError("PostgreSQL did not answer a moment ago")
        try:
            return super().get_new_connection(conn_params)
        except PoolTimeout:
            patience.note_giving_up()
            raise
