"""Stops a running site's work at a chosen point, so that a test can step in there."""

import sqlite3
from contextlib import closing, contextmanager
from functools import partial

import psycopg

from .waiting import TIMEOUT, eventually

_NEW_ROOM = "INSERT INTO realtime_room (key, access_version) VALUES (%s, 0)"
_WAITING_FOR_ME = """
    SELECT pid FROM pg_locks
    WHERE locktype = 'transactionid' AND NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))
"""
_NEVER_ENDING = """
    CREATE TRIGGER held BEFORE INSERT ON notifications_notification WHEN new.user_id = '{user_id}' BEGIN
        SELECT (WITH RECURSIVE turns AS (SELECT 1 UNION ALL SELECT 1 FROM turns) SELECT count(*) FROM turns);
    END
"""
_ANY_STORED = "SELECT 1 FROM notifications_notification"


def send_held_at(site, user_id):
    """A `with` block in which a send cannot get past this user, who has had no notification or socket yet.

    It gives a function that waits until the send is under way and held. Kill an embedded server in the block.
    """
    return _held_by_a_trigger(site, user_id) if site.embedded else _held_by_a_lock(site, user_id)


@contextmanager
def _held_by_a_lock(site, user_id):
    """The worker has to make the user's room, and waits for this transaction, which is making it too."""
    with psycopg.connect(site.database_url) as connection, connection.transaction(force_rollback=True):
        connection.execute(_NEW_ROOM, [f"user:{user_id}"])
        yield partial(eventually, lambda: connection.execute(_WAITING_FOR_ME).fetchall())


@contextmanager
def _held_by_a_trigger(site, user_id):
    """SQLite's one lock would stop a send before its start, so the insert for this user never ends."""
    path = site.data_dir / "belfry.sqlite3"
    with closing(sqlite3.connect(path, TIMEOUT, isolation_level=None)) as connection:
        connection.execute(_NEVER_ENDING.format(user_id=user_id))
        yield partial(eventually, lambda: connection.execute(_ANY_STORED).fetchall())
        connection.execute("DROP TRIGGER held")
