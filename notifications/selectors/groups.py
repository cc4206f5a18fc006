"""Groups are not stored. They are read from their members, so no change can leave one wrong."""

from collections.abc import Collection, Sequence
from uuid import UUID

from django.db.models import Q, QuerySet

from core.api import paging
from core.db import sql
from notifications import rules
from notifications.describing import Group
from notifications.models import Notification

ORDER = ("-visible_at", "-id")

_NAMED_ACTORS = 3
_FIRST_LOOK, _LONGEST_LOOK = 200, 3200

# Each member without an actor counts as a person of its own.
_SUMMARY = f"""
    SELECT "group", actor, size, unread, people FROM (
        SELECT "group", actor,
               sum(count(*)) OVER whole AS size,
               sum(count(*) - count(read_at)) OVER whole AS unread,
               sum(CASE WHEN actor IS NULL THEN count(*) ELSE 1 END) OVER whole AS people,
               row_number() OVER (
                   whole ORDER BY actor IS NULL, max(visible_at) DESC, max(seq) DESC, actor
               ) AS place
        FROM ({{members}}) AS member GROUP BY "group", actor WINDOW whole AS (PARTITION BY "group")
    ) AS ranked WHERE place <= {_NAMED_ACTORS} ORDER BY place
"""


def page(
    rows: QuerySet[Notification], *, limit: int, cursor: str | None
) -> tuple[list[Notification], str | None]:
    """The newest of each group. Once a group has been met, the database skips the rest of it."""
    newest: list[UUID] = []
    met: set[UUID] = set()
    top, look, place = None, _FIRST_LOOK, cursor
    while True:
        unmet = rows.filter(Q(group=None) | ~Q(group__in=met)) if met else rows
        found, place = paging.page(unmet.only("group", "visible_at"), order=ORDER, limit=look, cursor=place)
        if cursor and found:
            top = top or found[0]
            met |= _on_earlier_pages(rows, {each.group for each in found if each.group}, top)
        for each in found:
            if each.group not in met:
                newest.append(each.id)
            if each.group:
                met.add(each.group)
        if len(newest) > limit or not place:
            break
        look = min(2 * look, _LONGEST_LOOK)
    chosen = Notification.objects.filter(id__in=newest[: limit + 1])
    return paging.page(chosen, order=ORDER, limit=limit, cursor=None)


def summarize(newest: Sequence[Notification], *, among: QuerySet[Notification]) -> list[Group]:
    groups: dict[UUID | None, Group] = {}
    if keys := [each.group for each in newest if each.group]:
        members = among.filter(group__in=keys).values("group", "actor", "read_at", "visible_at", "seq")
        query, params = members.query.sql_with_params()
        for raw, actor_id, *numbers in sql.fetch(_SUMMARY.format(members=query), params):
            size, unread, people = map(int, numbers)
            key = UUID(str(raw))
            earlier = groups[key].actor_ids if key in groups else []
            groups[key] = Group(size, unread, people, [*earlier, actor_id])
    return [
        groups.get(each.group) or Group(1, int(each.read_at is None), 1, [each.actor_id]) for each in newest
    ]


def _on_earlier_pages(rows: QuerySet[Notification], keys: Collection[UUID], top: Notification) -> set[UUID]:
    above = rows.filter(
        Q(visible_at__gt=top.visible_at) | Q(id__gt=top.id),
        visible_at__gte=top.visible_at,
        group__in=rules.among(keys, "uuid"),
    )
    return {key for key in above.values_list("group", flat=True).distinct() if key}
