"""A user's inbox."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from accounts.models import User
from core.api import paging
from core.db import sql
from core.db.transactions import snapshot
from core.errors import NotFound
from core.text.jsontext import Json
from notifications import reach
from notifications.describing import Describer, contents_of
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


class PageRequest(NamedTuple):
    """With `grouped`, each result is the newest of its group among those that pass the filters."""

    user: User
    state: str = State.VISIBLE
    unread: bool | None = None
    types: Sequence[str] = ()
    since: datetime | None = None
    group: UUID | None = None
    tenant: str | None = None
    grouped: bool = False
    limit: int = paging.DEFAULT_LIMIT
    cursor: str | None = None

    @property
    def filters(self) -> Json:
        given = {
            "tenant": self.tenant,
            "type__in": self.types,
            "visible_at__gt": self.since,
            "group": self.group,
        }
        return {lookup: value for lookup, value in given.items() if value}

    @property
    def is_plain(self) -> bool:
        return not (self.grouped or self.filters)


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


def inbox_page(user: User, **options: Any) -> InboxPage:
    """The options are the fields of PageRequest."""
    return inbox_pages([PageRequest(user, **options)])[0]


def inbox_pages(requests: Sequence[PageRequest]) -> list[InboxPage]:
    """Returns a page for each request, newest first. They share the queries for contents, people and types.

    The rows, the count and the seq are of one moment, so later events apply to them.
    """
    with snapshot(in_index_order=all(request.is_plain for request in requests)):
        counts = [_count_and_seq(request.user.id, request.tenant) for request in requests]
        pages = [_page(request) for request in requests]
        describer = Describer(contents_of([notification for found, _ in pages for notification in found]))
        return [
            InboxPage(
                _describe_groups(request, found)
                if request.grouped
                else describer.all(found, request.user.locale),
                cursor,
                *count,
            )
            for request, (found, cursor), count in zip(requests, pages, counts, strict=True)
        ]


def _page(request: PageRequest) -> tuple[list[Notification], str | None]:
    limit, cursor = request.limit, request.cursor
    if request.grouped:
        return groups.page(_filtered(request), limit=limit, cursor=cursor)
    if request.is_plain:
        arguments = request.user, request.state, request.unread
        return paging.prepared_page(_listed, *arguments, order=groups.ORDER, limit=limit, cursor=cursor)
    # The best index depends on the filters' values, so this query is planned for each call.
    return paging.page(_filtered(request), order=groups.ORDER, limit=limit, cursor=cursor)


def _listed(user: User, state: str, unread: bool | None) -> QuerySet[Notification]:
    rows = Notification.objects.filter(reach.ALLOWED, user=user, state=state)
    return rows if unread is None else rows.filter(read_at__isnull=unread)


def _filtered(request: PageRequest) -> QuerySet[Notification]:
    return _listed(request.user, request.state, request.unread).filter(**request.filters)


def _count_and_seq(user_id: str, tenant: str | None) -> tuple[int, int]:
    room = user_room(user_id)
    found = sql.fetch(_TENANT_COUNT, [tenant, room]) if tenant else sql.fetch(_COUNT, [room])
    [(count, seq)] = found or [(0, 0)]
    return count, seq


def _describe_groups(request: PageRequest, found: Sequence[Notification]) -> list[Json]:
    summaries = groups.summarize(found, among=_filtered(request))
    describer = Describer(
        contents_of(found), [actor_id for summary in summaries for actor_id in summary.actor_ids]
    )
    return [
        describer.one(notification, request.user.locale, summary)
        for notification, summary in zip(found, summaries, strict=True)
    ]
