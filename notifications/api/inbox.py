"""A user's inbox, and the call that fills it."""

from collections.abc import Callable
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from accounts.api.frequent import Call, frequent
from accounts.models import Scope
from core.api import paging
from core.api.answers import Answer
from core.api.fields import Shape
from notifications import selectors, services
from notifications.api.serializers.inbox import (
    ChoiceOrAllSerializer,
    ChoiceSerializer,
    InboxQuery,
    NotificationSerializer,
    SnoozeSerializer,
    TenantQuery,
    UnreadCountSerializer,
)
from notifications.api.serializers.sends import AcceptedSerializer, DryRunSerializer, NewSendSerializer
from notifications.api.submissions import SendsParser, check_scope, sets_passwords
from notifications.engine.accept import Submission
from notifications.engine.drafts import parse_send
from notifications.selectors.inbox import InboxPage, PageRequest, inbox_pages, unread_counts
from notifications.services.sending import notify_each, submission


def _page_answer(call: Call, page: InboxPage) -> Answer:
    following = paging.next_url(call, page.cursor)
    return Answer(
        {"results": page.results, "next": following, "unread_count": page.unread_count, "seq": page.seq}
    )


def _is_narrowed(call: Call) -> bool:
    """A filter or a later page may take long in a large inbox, so no other call should wait for it."""
    return not call.query_params.keys() <= {"limit", "unread"}


def _is_dry_run(call: Call | Request) -> bool:
    return call.data.get("dry_run") is True


def _is_slow(call: Call) -> bool:
    return _is_dry_run(call) or sets_passwords([call.data])


class NotificationsView(ApiView):
    parser_classes = [SendsParser]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method == "POST" and _is_dry_run(request):
            self.post = self._dry_run  # type: ignore[method-assign]  # it must not use up an Idempotency-Key

    @extend_schema(
        summary="List the inbox",
        operation_id="notifications_list",
        parameters=[InboxQuery],
        responses=paging.page_of(
            NotificationSerializer, unread_count=serializers.IntegerField(), seq=serializers.IntegerField()
        ),
    )
    @allow(users=True)
    @frequent(inbox_pages, answer=_page_answer, writes=False, unless=_is_narrowed)
    @staticmethod
    def get(call: Call) -> PageRequest:
        return PageRequest(call.user, **InboxQuery.parse(call.query_params))

    @extend_schema(
        summary="Send a notification",
        request=NewSendSerializer,
        responses={202: AcceptedSerializer, 200: DryRunSerializer},
    )
    @allow(key=Scope.NOTIFICATIONS)
    @frequent(notify_each, answer=lambda call, ids: Answer({"id": ids[0]}, 202), unless=_is_slow)
    @staticmethod
    def post(call: Call) -> Submission:
        check_scope(call.auth, [call.data])
        return submission({"": parse_send(call.data)}, call.request_id)

    def _dry_run(self, request: Request) -> Response:
        check_scope(request.auth, [request.data])
        return Response(services.dry_run(**request.data))


class NotificationView(ApiView):
    @extend_schema(summary="Read one notification", responses=NotificationSerializer)
    @allow(users=True)
    def get(self, request: Request, notification_id: str) -> Response:
        notification = selectors.notification_for(self.user, notification_id)
        return Response(selectors.describe(notification, locale=self.user.locale))

    @extend_schema(summary="Delete one notification", responses={204: None})
    @allow(users=True)
    def delete(self, request: Request, notification_id: str) -> Response:
        services.delete(user=self.user, ids=[selectors.notification_for(self.user, notification_id).id])
        return Response(status=204)


class ActionView(ApiView):
    @extend_schema(
        summary="Choose one of a notification's actions", request=None, responses=NotificationSerializer
    )
    @allow(users=True)
    def post(self, request: Request, notification_id: str, action: str) -> Response:
        chosen = services.take_action(user=self.user, notification_id=notification_id, action=action)
        return Response(selectors.describe(chosen, locale=self.user.locale))


class UnreadCountView(ApiView):
    @extend_schema(summary="Count what is unread", parameters=[TenantQuery], responses=UnreadCountSerializer)
    @allow(users=True)
    @frequent(unread_counts, answer=lambda call, count: Answer({"unread_count": count}), writes=False)
    @staticmethod
    def get(call: Call) -> tuple[str, str | None]:
        return call.user.id, TenantQuery.parse(call.query_params).get("tenant") if call.query_params else None


def _action(
    summary: str, shape: type[Shape], some: Callable[..., int], everything: Callable[..., int] | None = None
) -> type[ApiView]:
    class InboxActionView(ApiView):
        @extend_schema(summary=summary, request=shape, responses=UnreadCountSerializer)
        @allow(users=True)
        def post(self, request: Request) -> Response:
            chosen = shape.parse(request.data)
            change = everything if everything and chosen.pop("all", False) else some
            return Response({"unread_count": change(user=self.user, **chosen)})

    return InboxActionView


ACTIONS = {
    "read": _action("Mark as read", ChoiceOrAllSerializer, services.mark_read, services.mark_all_read),
    "seen": _action("Mark as seen", ChoiceOrAllSerializer, services.mark_seen, services.mark_seen),
    "unread": _action("Mark as unread", ChoiceSerializer, services.mark_unread),
    "archive": _action("Archive", ChoiceSerializer, services.archive),
    "unarchive": _action(
        "Bring back from the archive, or from a snooze", ChoiceSerializer, services.unarchive
    ),
    "snooze": _action("Snooze", SnoozeSerializer, services.snooze),
    "delete": _action("Delete", ChoiceSerializer, services.delete),
}
