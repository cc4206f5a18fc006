"""Groups are not stored. They are read from their members, so no change can leave one wrong."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery

from notifications.describing import Group
from notifications.models import Notification

_NAMED_ACTORS = 3


def newest_of_each(rows: QuerySet[Notification]) -> QuerySet[Notification]:
    newer = rows.filter(
        Q(visible_at__gt=OuterRef("visible_at")) | Q(id__gt=OuterRef("id")),
        group=OuterRef("group"),
        visible_at__gte=OuterRef("visible_at"),
    )
    return rows.filter(Q(group=None) | ~Exists(newer))


def summarize(newest: Sequence[Notification], *, among: QuerySet[Notification]) -> list[Group]:
    members = among.filter(group__in=[each.group for each in newest if each.group])
    counts = {
        row[0]: row[1:]
        for row in members.values("group")
        .annotate(
            size=Count("*"),
            read=Count("read_at"),
            known=Count("actor", distinct=True),
            named=Count("actor"),
        )
        .values_list("group", "size", "read", "known", "named")
    }
    actors = _latest_actors([each for each in newest if each.group and counts[each.group][0] > 1], among)

    def summary(each: Notification) -> Group:
        if each.group is None:
            return Group(1, int(each.read_at is None), 1, [each.actor_id])
        size, read, known, named = counts[each.group]
        return Group(size, size - read, known + size - named, actors.get(each.id) or [each.actor_id])

    return [summary(each) for each in newest]


def _latest_actors(newest: Sequence[Notification], among: QuerySet[Notification]) -> dict[UUID, list[str]]:
    """One query, with a short index walk for each name, however large the groups are."""
    actors: defaultdict[UUID, list[str]] = defaultdict(list)
    rows = Notification.objects.filter(id__in=[each.id for each in newest])
    members = among.filter(group=OuterRef("group"), actor__isnull=False).order_by("-visible_at", "-id")
    names = [f"actor_{place}" for place in range(_NAMED_ACTORS)]
    for name in names:
        rows = rows.annotate(**{name: Subquery(members.values("actor")[:1])})
        members = members.filter(Q(actor__lt=OuterRef(name)) | Q(actor__gt=OuterRef(name)))
    for notification_id, *found in rows.values_list("id", *names):
        actors[notification_id] += filter(None, found)
    return actors
