"""A user's own logins."""

from functools import partial

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from accounts.auth import login_list
from core.api import paging
from core.api.fields import Shape, Text


class ListedLoginSerializer(Shape):
    id = Text()
    platform = Text(allow_null=True, help_text="Such as: Firefox, Linux")
    created_at = serializers.DateTimeField()
    current = serializers.BooleanField(help_text="It is the one that makes this call.")


class LoginsView(ApiView):
    @extend_schema(
        summary="List your logins, newest first",
        parameters=[paging.PageQuery],
        responses=paging.page_of(ListedLoginSerializer),
    )
    @allow(users=True)
    def get(self, request: Request) -> Response:
        describe = partial(login_list.describe_login, current=self.credential)
        return paging.respond(request, login_list.logins_of(self.user), describe, order=login_list.ORDER)


class LoginView(ApiView):
    @extend_schema(summary="End one of your logins, with its sockets and its push", responses={204: None})
    @allow(users=True)
    def delete(self, request: Request, login_id: str) -> Response:
        login_list.end(user=self.user, login_id=login_id)
        return Response(status=204)
