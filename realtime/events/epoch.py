"""The epoch tells a client whether its cursors belong to this history of events.

After a restore the same numbers are given out again, to other events. PostgreSQL shows a restore by itself:
a dump makes the table anew, and point-in-time recovery or a failover starts a new timeline. A way
back in time that does neither is noticed by `operations.backup.heartbeat`.
"""

from core.db import sql
from realtime.models import Epoch, new_epoch

# The last checkpoint shows the old timeline for minutes after a promotion. The name of any WAL file begins
# with the present one, but a replica will not tell it.
_ON_POSTGRESQL = """
    SELECT concat_ws('.', (SELECT value FROM realtime_epoch WHERE id = 1),
                     to_hex('realtime_event'::regclass::oid::bigint),
                     CASE WHEN pg_is_in_recovery() THEN (SELECT timeline_id FROM pg_control_checkpoint())
                          ELSE ('x' || left(pg_walfile_name('0/1'), 8))::bit(32)::int END)
"""
_ON_SQLITE = "SELECT coalesce((SELECT value FROM realtime_epoch WHERE id = 1), '0')"


def current() -> str:
    return str(sql.fetch(_ON_POSTGRESQL if sql.is_postgresql() else _ON_SQLITE)[0][0])


def lineage() -> str:
    """Returns the part of the epoch that PostgreSQL changes by itself."""
    return current().partition(".")[2] or "embedded"


def renew() -> str:
    Epoch(id=1, value=new_epoch()).save()
    return current()
