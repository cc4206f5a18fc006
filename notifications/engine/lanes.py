"""The order in which sends are taken. Each priority has a lane for new sends, and one for those under way."""

from collections.abc import Sequence
from datetime import datetime

from django.conf import settings
from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from core.db import sql
from notifications.models import Priority, Send

LANES = range(2 * len(Priority))

_LIMIT_SILENCE = ", set_config('idle_in_transaction_session_timeout', '{:d}', true)"
# The first free send decides the lane, and by its size how many more may fit in a chunk with it.
_CLAIM = """
    WITH head AS MATERIALIZED (
        SELECT lane, CASE WHEN everyone OR total >= {chunk} THEN 1
                          WHEN total * {size} > {chunk} THEN {chunk} / total ELSE {size} END AS fitting
               {limit}
        FROM notifications_send WHERE lane IN ({lanes}) AND due_at <= %s {only}
        ORDER BY lane, due_at, number LIMIT 1 {lock}
    )
    SELECT {{columns}} FROM (
        SELECT * FROM notifications_send WHERE lane = (SELECT lane FROM head) AND due_at <= %s {only}
        ORDER BY due_at, number LIMIT coalesce((SELECT fitting FROM head), 0) {lock}
    ) AS notifications_send
    JOIN notifications_content ON notifications_content.id = notifications_send.id ORDER BY due_at, number
"""


def lane(priority: int, *, running: bool = False) -> int:
    """After its first chunk a fan-out yields to new sends of its priority, and always to mentions."""
    return 2 * max(priority, Priority.HIGH) + 1 if running else 2 * priority


def due(now: datetime | None = None) -> QuerySet[Send]:
    return Send.objects.filter(lane__in=LANES, due_at__lte=now or timezone.now())


def claim(size: int, lanes: Sequence[int], numbers: Sequence[int] = ()) -> list[Send]:
    """Locks due sends of one lane, so that nothing more urgent is kept from another worker."""
    query = _CLAIM.format(
        limit=silence_limit(),
        size=size,
        chunk=settings.BELFRY_CHUNK_SIZE,
        lanes=_listed(lanes),
        only=f"AND number IN ({_listed(numbers)})" if numbers else "",
        lock=sql.for_update(skip_locked=True),
    )
    return sql.instances(Send, query, [timezone.now()] * 2, joined="content")


def is_head_taken() -> bool:
    """Returns whether another process is working on the send that is first in line."""
    free = f"SELECT 1 FROM notifications_send WHERE number = head.number {sql.for_update(skip_locked=True)}"
    head = f"""SELECT number FROM notifications_send WHERE lane IN ({_listed(LANES)}) AND due_at <= %s
               ORDER BY lane, due_at, number LIMIT 1"""
    return bool(sql.fetch(f"SELECT 1 FROM ({head}) AS head WHERE NOT EXISTS ({free})", [timezone.now()]))


def silence_limit() -> str:
    """Returns a claim's column with which a worker that hangs, or whose host is gone, loses its locks."""
    # A caller's own transaction is not limited.
    limited = sql.is_postgresql() and len(connection.atomic_blocks) == 1
    return _LIMIT_SILENCE.format(int(settings.BELFRY_CHUNK_TIMEOUT * 1000)) if limited else ""


def longest_waiting() -> Sequence[int]:
    """Returns the lane whose first send is the oldest, or all of them if none waits."""
    first = "(SELECT min(due_at) FROM notifications_send WHERE lane = lanes.value AND due_at <= %s)"
    source, lanes = sql.column(LANES, "bigint")
    found = sql.fetch(f"SELECT {first}, value FROM {source} AS lanes", [timezone.now(), lanes])
    waiting = [row for row in found if row[0] is not None]
    return [min(waiting)[1]] if waiting else LANES


def _listed(numbers: Sequence[int]) -> str:
    return ", ".join(f"{number:d}" for number in numbers)
