"""What users do with their own account."""

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import services
from accounts.api.base import ApiView, allow
from accounts.api.serializers import BlockedSerializer, MeSerializer, ProfileSerializer
from accounts.selectors import describe_blocked
from core.api import paging
from core.errors import Forbidden, Invalid
from core.ids import ID_RULE, is_id


class MeView(ApiView):
    @extend_schema(summary="Read your profile", responses=MeSerializer)
    @allow(users=True)
    def get(self, request: Request) -> Response:
        return Response(MeSerializer(self.user).data)

    @extend_schema(summary="Change your profile", request=ProfileSerializer, responses=MeSerializer)
    @allow(users=True)
    def patch(self, request: Request) -> Response:
        fields, name = ProfileSerializer.parse(request.data), self.user.display_name
        if not settings.BELFRY_PROFILE_EDITS and fields.pop("display_name", name) != name:
            raise Forbidden("Only an API key changes names here.", code="profile_edits_off")
        user, _ = services.upsert_user(user_id=self.user.id, fields=fields)
        return Response(MeSerializer(user).data)


class BlocksView(ApiView):
    @extend_schema(
        summary="List the people you block",
        parameters=[paging.PageQuery],
        responses=paging.page_of(BlockedSerializer),
    )
    @allow(users=True)
    def get(self, request: Request) -> Response:
        query = paging.PageQuery.parse(request.query_params)
        rows = self.user.blocks.all()
        blocks, cursor = paging.page(rows, order=["-id"], limit=query["limit"], cursor=query.get("cursor"))
        people = describe_blocked(self.user, blocks)
        return Response({"results": people, "next": paging.next_url(request, cursor)})


class BlockView(ApiView):
    @extend_schema(summary="Block someone", request=None, responses={204: None})
    @allow(users=True)
    def put(self, request: Request, user_id: str) -> Response:
        """Blocks a user. It succeeds for any id, so that it does not tell which ids exist."""
        if not is_id(user_id):
            raise Invalid.field("user_id", ID_RULE)
        services.block(blocker=self.user, blocked=user_id)
        return Response(status=204)

    @extend_schema(summary="Unblock someone", responses={204: None})
    @allow(users=True)
    def delete(self, request: Request, user_id: str) -> Response:
        services.unblock(blocker=self.user, blocked_id=user_id)
        return Response(status=204)
