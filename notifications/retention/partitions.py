"""PostgreSQL's monthly partitions of the notifications table. On SQLite there is nothing to do.

A row for a month without one goes to the default partition, and moves when its month is made.
"""

import logging
from collections.abc import Iterable
from datetime import UTC, datetime

from django.db import OperationalError, transaction
from django.utils import timezone
from psycopg.errors import LockNotAvailable

from core.db import sql

logger = logging.getLogger(__name__)

TABLE = "notifications_notification"
MONTHS_AHEAD = 3

# Each partition costs every query some planning, so a stray date does not get one.
_MONTHS_BACK = 20 * 12


def month_of(moment: datetime, offset: int = 0) -> datetime:
    """Returns the start, in UTC, of its month or of one that many later."""
    moment = moment.astimezone(UTC)
    year, month = divmod(moment.year * 12 + moment.month - 1 + offset, 12)
    return datetime(year, month + 1, 1, tzinfo=UTC)


def is_partitioned() -> bool:
    return sql.is_postgresql() and sql.fetch("SELECT to_regclass(%s)", [f"{TABLE}_default"])[0][0] is not None


def existing() -> list[datetime]:
    if not sql.is_postgresql():
        return []
    found = sql.fetch(
        "SELECT inhrelid::regclass::text FROM pg_inherits WHERE inhparent = %s::regclass", [TABLE]
    )
    suffixes = [name.rpartition(f"{TABLE}_")[2] for (name,) in found]
    return sorted(
        datetime(int(suffix[:4]), int(suffix[5:]), 1, tzinfo=UTC)
        for suffix in suffixes
        if suffix != "default"
    )


def missing() -> list[datetime]:
    """Returns this month and those ahead that have no partition."""
    wanted = {month_of(timezone.now(), offset) for offset in range(MONTHS_AHEAD + 1)}
    return sorted(wanted.difference(existing())) if sql.is_postgresql() else []


def make_ahead() -> None:
    ensure(missing())


def ensure(moments: Iterable[datetime]) -> None:
    if not sql.is_postgresql():
        return
    first, last = month_of(timezone.now(), -_MONTHS_BACK), month_of(timezone.now(), MONTHS_AHEAD + 1)
    wanted = {month_of(moment) for moment in moments if first <= moment < last}
    for month in sorted(wanted.difference(existing())):
        name, bounds = _name(month), [month, month_of(month, 1)]
        _alter(
            month,
            present=False,
            statements=[
                (f"LOCK TABLE {TABLE}_default", []),
                (f"CREATE TABLE {name} (LIKE {TABLE} INCLUDING DEFAULTS)", []),
                (
                    f"""WITH moved AS (
                            DELETE FROM {TABLE}_default WHERE created_at >= %s AND created_at < %s RETURNING *
                        ) INSERT INTO {name} SELECT * FROM moved""",
                    bounds,
                ),
                (f"ALTER TABLE {TABLE} ATTACH PARTITION {name} FOR VALUES FROM (%s) TO (%s)", bounds),
            ],
        )


def drop_if_empty(month: datetime) -> None:
    name = _name(month)
    drop = f"DO $$ BEGIN IF NOT EXISTS (SELECT FROM {name}) THEN DROP TABLE {name}; END IF; END $$"
    _alter(month, present=True, statements=[(f"LOCK TABLE {TABLE}", []), (drop, [])])


def _name(month: datetime) -> str:
    return f"{TABLE}_{month:%Y_%m}"


def _alter(month: datetime, *, present: bool, statements: list[tuple[str, list[datetime]]]) -> None:
    """Every query queues behind a waiting lock, so this gives up soon. Nothing depends on its success."""
    try:
        with transaction.atomic():
            sql.execute("SET LOCAL lock_timeout = '500ms'")
            sql.execute(f"LOCK TABLE ONLY {TABLE} IN SHARE UPDATE EXCLUSIVE MODE")
            if (month in existing()) == present:
                for statement, params in statements:
                    sql.execute(statement, params)
            sql.execute("SET LOCAL lock_timeout = DEFAULT")
    except OperationalError as error:
        if not isinstance(error.__cause__, LockNotAvailable):
            raise
        logger.info("The partition %s is left for next time, since its table is busy.", _name(month))
