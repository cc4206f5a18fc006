"""Overload is a count of rows, read afresh each time. It keeps no state, so it clears by itself."""

from collections.abc import Mapping
from enum import IntEnum

from django.conf import settings
from django.db.models import Min
from django.utils import timezone

from core.db import sql
from core.errors import RateLimited
from notifications import catalog, metrics
from notifications.engine import lanes
from notifications.models import Priority

_BACKLOG = """
    SELECT count(*), {changed} FROM (
        SELECT 1 FROM notifications_send WHERE lane IN {lanes} AND due_at <= %s LIMIT %s
    ) AS waiting
"""


class Level(IntEnum):
    NORMAL = 0
    WARN = 1
    SHED = 2
    CRITICAL = 3


def backlog(*, up_to: int = 2**62, priority: int = Priority.LOW) -> int:
    """Counts the due, unprocessed sends of this priority or a more urgent one."""
    return _backlog(up_to, priority)[0]


def _backlog(up_to: int, priority: int) -> tuple[int, bool]:
    ahead = tuple(lanes.LANES[: lanes.lane(priority, running=True) + 1])
    query = _BACKLOG.format(lanes=ahead, changed=catalog.ANY_BUILT_IN_CHANGED)
    [(waiting, changed)] = sql.fetch(query, [timezone.now(), up_to])
    return waiting, changed


def oldest_wait() -> float:
    """Returns how many seconds the oldest due send has waited."""
    now = timezone.now()
    return (now - (lanes.due(now).aggregate(first=Min("due_at"))["first"] or now)).total_seconds()


def level(waiting: int | None = None) -> Level:
    steps = settings.BELFRY_OVERLOAD_WARN, settings.BELFRY_OVERLOAD_SHED, settings.BELFRY_OVERLOAD_CRITICAL
    count = backlog(up_to=max(steps)) if waiting is None else waiting
    return Level(max((index for index, step in enumerate(steps, 1) if count >= step), default=0))


def admit(
    types: Mapping[str, catalog.Type], *, are_current: bool = False
) -> Mapping[str, catalog.Type] | None:
    """Less urgent sends do not count against a send, since it does not wait for them.

    Returns the types with the adopter's changes to built-in ones, which may include their priority.
    Returns None if too many sends are waiting.
    """
    lowest = max((declared.priority for declared in types.values()), default=Priority.CRITICAL)
    if lowest == Priority.CRITICAL:
        return types
    most = settings.BELFRY_OVERLOAD_CRITICAL if lowest == Priority.HIGH else settings.BELFRY_OVERLOAD_SHED
    waiting, changed = _backlog(most, lowest)
    if changed and not are_current:
        return admit(catalog.types_for(types), are_current=True)
    return types if waiting < most else None


def refusal() -> RateLimited:
    metrics.refused.inc()
    return RateLimited(
        "Too many sends are waiting, so only more urgent types are accepted. Try again later.",
        code="overloaded",
        retry_after=settings.BELFRY_OVERLOAD_RETRY_AFTER,
    )
