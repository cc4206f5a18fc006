"""Belfry's settings in PostgreSQL: for a whole connection, or behind a pooler for each transaction.

A pooler such as PgBouncer lends one session of the server to many clients, a transaction at a time. What one
client leaves in it, such as a setting, a prepared statement or a cursor, is then found by another.
"""

from typing import Any

import psycopg
from django.conf import settings

from core.db import timeouts

# The planner cannot see how long a list in a parameter is. If it also took random reads for a spinning
# disk's, it would rather read all users than look up one, and compile the query first.
PLANNER = {"random_page_cost": "1.1", "jit": "off"}


def is_shared(connection: psycopg.Connection[Any]) -> bool:
    """Returns whether a pooler is in between.

    A pooler greets its client with a process id of its own making, and does not tell its mode.
    """
    if settings.BELFRY_DATABASE_POOLING != "auto":
        return settings.BELFRY_DATABASE_POOLING == "transaction"
    return connection.execute("SELECT pg_backend_pid()").fetchone() != (connection.info.backend_pid,)


def for_connection() -> str:
    return "; ".join(f"SET {name} = {value}" for name, value in PLANNER.items())


def for_transaction() -> bytes:
    chosen = dict(PLANNER)
    if timeouts.is_limited():
        chosen["idle_in_transaction_session_timeout"] = f"{settings.BELFRY_TRANSACTION_IDLE_TIMEOUT:f}s"
    calls = ", ".join(f"set_config('{name}', '{value}', true)" for name, value in chosen.items())
    return f"SELECT {calls}".encode()
