"""Groups are not stored. They are read from their members, so no change can leave one wrong."""

from collections.abc import Collection, Mapping, Sequence
from uuid import UUID

from django.db.models import Count, Q, QuerySet

from core.api import paging
from core.db import sql
from notifications.describing import Group
from notifications.models import Notification

ORDER = ("-visible_at", "-id")

_NAMED_ACTORS = 3
_FIRST_LOOK, _LONGEST_LOOK = 200, 3200
# A group's names come from this many of its latest members.
_NAMING_MEMBERS = 100


def page(
    rows: QuerySet[Notification], parts: list[QuerySet[Notification]], *, limit: int, cursor: str | None
) -> tuple[list[Notification], str | None]:
    """Returns the newest of each group. Once a group has been met, the database skips the rest of it.

    `parts` are the same rows, divided so that indexes give their order.
    """
    newest: list[UUID] = []
    met: set[UUID] = set()
    top, look, place = None, _FIRST_LOOK, cursor
    while True:
        unmet = Q(group=None) | ~Q(group__in=met) if met else Q()
        bare = [part.filter(unmet).only("group", "visible_at") for part in parts]
        found, place = paging.page(bare, order=ORDER, limit=look, cursor=place)
        if cursor and found:
            top = top or found[0]
            met |= _on_earlier_pages(rows, {row.group for row in found if row.group}, top)
        for row in found:
            if row.group not in met:
                newest.append(row.id)
            if row.group:
                met.add(row.group)
        if len(newest) > limit or not place:
            break
        look = min(2 * look, _LONGEST_LOOK)
    chosen = Notification.objects.filter(id__in=newest[: limit + 1])
    return paging.page(chosen, order=ORDER, limit=limit, cursor=None)


def summarize(newest: Sequence[Notification], *, among: QuerySet[Notification]) -> list[Group]:
    counted = (
        among.filter(group__in=[notification.group for notification in newest if notification.group])
        .values_list("group")
        .annotate(
            size=Count("*"),
            unread=Count("*") - Count("read_at"),
            # Each member without an actor counts as a person of its own.
            people=Count("actor", distinct=True) + Count("*") - Count("actor"),
        )
    )
    numbers = {key: (size, unread, people) for key, size, unread, people in counted}
    actors = _latest_actors(among, {key: size for key, (size, _, _) in numbers.items()})
    return [
        Group(*numbers[notification.group], actors[notification.group])
        if notification.group in numbers
        else Group(1, int(notification.read_at is None), 1, [notification.actor_id])
        for notification in newest
    ]


def _latest_actors(
    rows: QuerySet[Notification], sizes: Mapping[UUID | None, int]
) -> dict[UUID | None, list[str]]:
    """Small groups are read in one query. A large one has its own, which stops early."""
    members = rows.filter(actor__isnull=False).order_by(*ORDER).values_list("group", "actor")
    small = [key for key, size in sizes.items() if size <= _NAMING_MEMBERS]
    found = list(members.filter(group__in=small).order_by("-group", *ORDER))
    for key in sizes.keys() - small:
        found += members.filter(group=key)[:_NAMING_MEMBERS]
    actors: dict[UUID | None, list[str]] = {key: [] for key in sizes}
    for key, actor_id in found:
        if len(actors[key]) < _NAMED_ACTORS and actor_id not in actors[key]:
            actors[key].append(actor_id)
    return actors


def _on_earlier_pages(rows: QuerySet[Notification], keys: Collection[UUID], top: Notification) -> set[UUID]:
    above = rows.filter(
        Q(visible_at__gt=top.visible_at) | Q(id__gt=top.id),
        visible_at__gte=top.visible_at,
        group__in=sql.among(keys, "uuid"),
    )
    return {key for key in above.values_list("group", flat=True).distinct() if key}
