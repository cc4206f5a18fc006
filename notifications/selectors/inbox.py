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
from notifications import visibility
from notifications.describing import Describer, contents_of
from notifications.models import Notification, NotificationType, State
from notifications.selectors import groups
from realtime.names import user_room

_COUNTS = f"""
    SELECT key, '', unread_count - {visibility.hidden_unread("own.user_id")}, seq
    FROM realtime_room AS own WHERE key IN {{rooms}}
"""
_HIDDEN_IN_TENANT = visibility.hidden_unread("part.user_id", tenant="part.tenant")
_TENANT_COUNTS = f"""
    SELECT key, asked.tenant, coalesce(part.unread_count - {_HIDDEN_IN_TENANT}, 0), seq
    FROM {{asked}} AS asked JOIN realtime_room AS own ON own.key = asked.room
    LEFT JOIN notifications_tenantinbox AS part ON part.user_id = own.user_id AND part.tenant = asked.tenant
"""


class PageRequest(NamedTuple):
    """With `grouped`, each result is the newest of its group among those that pass the filters."""

    user: User
    state: str = State.VISIBLE
    unread: bool | None = None
    types: Sequence[str] = ()
    categories: Sequence[str] = ()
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
        filters: Json = {lookup: value for lookup, value in given.items() if value}
        if self.categories:
            members = NotificationType.objects.filter(category__in=self.categories)
            members = members.filter(key__in=self.types) if self.types else members
            filters["type__in"] = members.values("key")
        return filters

    @property
    def is_plain(self) -> bool:
        return not (self.grouped or self.filters)


class InboxPage(NamedTuple):
    results: list[Json]
    cursor: str | None  # It leads to the next page.
    unread_count: int
    seq: int


def unread_count(user_id: str, *, tenant: str | None = None) -> int:
    return unread_counts([(user_id, tenant)])[0]


def unread_counts(inboxes: Sequence[tuple[str, str | None]]) -> list[int]:
    """Each inbox is a user's id, and a tenant or None."""
    return [count for count, _ in _counts_and_seqs(inboxes)]


def notification_for(user: User, notification_id: UUID | str) -> Notification:
    try:
        found = (
            Notification.objects.select_related("content")
            .filter(visibility.ALLOWED, id=notification_id)
            .first()
        )
    except ValidationError:
        found = None
    if found is None or found.user_id != user.id:
        raise NotFound("There is no such notification.")
    return found


def inbox_page(user: User, **options: Any) -> InboxPage:
    """The options are the fields of PageRequest."""
    return inbox_pages([PageRequest(user, **options)])[0]


def inbox_rows(user: User, **options: Any) -> QuerySet[Notification]:
    """Returns all that pass the filters, in no order. The options are the fields of PageRequest."""
    return _filtered(PageRequest(user, **options))


def inbox_pages(requests: Sequence[PageRequest]) -> list[InboxPage]:
    """Returns a page for each request, newest first. They share the queries for contents, people and types.

    The rows, the count and the seq are of one moment, so later events apply to them.
    """
    with snapshot(in_index_order=all(request.is_plain for request in requests)):
        counts = _counts_and_seqs([(request.user.id, request.tenant) for request in requests])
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
        return groups.page(_filtered(request), _in_parts(request), limit=limit, cursor=cursor)
    if request.is_plain:
        arguments = request.user, request.state, request.unread
        return paging.prepared_page(_plain_parts, *arguments, order=groups.ORDER, limit=limit, cursor=cursor)
    # The best index depends on the filters' values, so this query is planned for each call.
    return paging.page(_in_parts(request), order=groups.ORDER, limit=limit, cursor=cursor)


def _listed(user: User, state: str, unread: bool | None) -> QuerySet[Notification]:
    rows = Notification.objects.filter(visibility.ALLOWED, user=user, state=state)
    return rows if unread is None else rows.filter(read_at__isnull=unread)


def _filtered(request: PageRequest) -> QuerySet[Notification]:
    return _listed(request.user, request.state, request.unread).filter(**request.filters)


def _plain_parts(user: User, state: str, unread: bool | None) -> list[QuerySet[Notification]]:
    """The unread and the read are in two indexes, so that a new notification enters only one."""
    return [_listed(user, state, wanted) for wanted in ((True, False) if unread is None else (unread,))]


def _in_parts(request: PageRequest) -> list[QuerySet[Notification]]:
    if request.tenant or request.group or len(request.types) == 1:  # Each of these has an index of its own.
        return [_filtered(request)]
    return [
        part.filter(**request.filters) for part in _plain_parts(request.user, request.state, request.unread)
    ]


def _counts_and_seqs(inboxes: Sequence[tuple[str, str | None]]) -> list[tuple[int, int]]:
    asked = [(user_room(user_id), tenant or "") for user_id, tenant in inboxes]
    rows = []
    if whole := {room for room, tenant in asked if not tenant}:
        source, rooms = sql.column(whole)
        rows += sql.fetch(_COUNTS.format(rooms=source), [rooms])
    if parts := {(room, tenant) for room, tenant in asked if tenant}:
        source, pairs = sql.table(parts, room="text", tenant="text")
        rows += sql.fetch(_TENANT_COUNTS.format(asked=source), [pairs])
    found = {(room, tenant): (count, seq) for room, tenant, count, seq in rows}
    return [found.get(inbox, (0, 0)) for inbox in asked]


def _describe_groups(request: PageRequest, found: Sequence[Notification]) -> list[Json]:
    summaries = groups.summarize(found, among=_filtered(request))
    describer = Describer(
        contents_of(found), [actor_id for summary in summaries for actor_id in summary.actor_ids]
    )
    return [
        describer.one(notification, request.user.locale, summary)
        for notification, summary in zip(found, summaries, strict=True)
    ]
