"""PostgreSQL, where one piece of work waits in vain at most once."""

import time
from typing import Any

from django.db.backends.postgresql import base
from psycopg import OperationalError
from psycopg_pool import PoolTimeout

from core.db import patience

# Django asks for a new connection while it unwinds a transaction whose old one was given up.
_UNWINDING = 0.05


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if patience.gave_up_since(time.monotonic() - _UNWINDING):
            raise OperationalError("PostgreSQL did not answer a moment ago")
        try:
            return super().get_new_connection(conn_params)
        except PoolTimeout:
            patience.note_giving_up()
            raise
