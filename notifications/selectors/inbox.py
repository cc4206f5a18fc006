"""A user's inbox."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet

from accounts.models import User
from core.api import paging
from core.db import sql
from core.db.transactions import snapshot
from core.errors import NotFound
from core.text.jsontext import Json
from notifications import reach
from notifications.describing import Describer, contents_of, describe_all
from notifications.models import Notification, State
from notifications.selectors import groups
from realtime.names import user_room

_COUNT = f"""
    SELECT unread_count - {reach.hidden_unread("own.user_id")}, seq FROM realtime_room AS own WHERE key = %s
"""
_TENANT_COUNT = f"""
    SELECT coalesce(part.unread_count - {reach.hidden_unread("part.user_id", tenant="part.tenant")}, 0), seq
    FROM realtime_room AS own
    LEFT JOIN notifications_tenantinbox AS part ON part.user_id = own.user_id AND part.tenant = %s
    WHERE key = %s
"""


class InboxPage(NamedTuple):
    results: list[Json]
    cursor: str | None  # of the next page
    unread_count: int
    seq: int


def unread_count(user_id: str, *, tenant: str | None = None) -> int:
    return _count_and_seq(user_id, tenant)[0]


def notification_for(user: User, notification_id: UUID | str) -> Notification:
    try:
        found = (
            Notification.objects.select_related("content").filter(reach.ALLOWED, id=notification_id).first()
        )
    except ValidationError:
        found = None
    if found is None or found.user_id != user.id:
        raise NotFound("There is no such notification.")
    return found


def inbox_page(
    user: User,
    *,
    state: str = State.VISIBLE,
    unread: bool | None = None,
    types: Sequence[str] = (),
    since: datetime | None = None,
    group: UUID | None = None,
    tenant: str | None = None,
    grouped: bool = False,
    limit: int = paging.DEFAULT_LIMIT,
    cursor: str | None = None,
) -> InboxPage:
    """Newest first. The rows, the count and the seq are of one moment, so later events apply to them.

    Grouped, each result is the newest of those that pass the filters, and stands for all of them.
    """
    filters = {"tenant": tenant, "type__in": types, "visible_at__gt": since, "group": group}
    narrowed = Q(**{lookup: value for lookup, value in filters.items() if value})
    with snapshot(in_index_order=not (grouped or narrowed)):
        count, seq = _count_and_seq(user.id, tenant)
        if grouped:
            results, cursor = _grouped_page(
                user, _listed(user, state, unread).filter(narrowed), limit, cursor
            )
        else:
            if narrowed:  # the best index depends on the values, so these are planned for each call
                rows = _listed(user, state, unread).filter(narrowed)
                found, cursor = paging.page(rows, order=groups.ORDER, limit=limit, cursor=cursor)
            else:
                found, cursor = paging.prepared_page(
                    _listed, user, state, unread, order=groups.ORDER, limit=limit, cursor=cursor
                )
            results = describe_all(found, locale=user.locale)
    return InboxPage(results, cursor, count, seq)


def _listed(user: User, state: str, unread: bool | None) -> QuerySet[Notification]:
    rows = Notification.objects.filter(reach.ALLOWED, user=user, state=state)
    return rows if unread is None else rows.filter(read_at__isnull=unread)


def _count_and_seq(user_id: str, tenant: str | None) -> tuple[int, int]:
    room = user_room(user_id)
    found = sql.fetch(_TENANT_COUNT, [tenant, room]) if tenant else sql.fetch(_COUNT, [room])
    [(count, seq)] = found or [(0, 0)]
    return count, seq


def _grouped_page(
    user: User, rows: QuerySet[Notification], limit: int, cursor: str | None
) -> tuple[list[Json], str | None]:
    found, cursor = groups.page(rows, limit=limit, cursor=cursor)
    summaries = groups.summarize(found, among=rows)
    describer = Describer(
        contents_of(found), [actor_id for summary in summaries for actor_id in summary.actor_ids]
    )
    return [
        describer.one(notification, user.locale, summary)
        for notification, summary in zip(found, summaries, strict=True)
    ], cursor
