"""The tokens that a backend gets for its users, and ends."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from accounts.api.frequent import Call, frequent
from accounts.api.serializers import TokensSerializer
from accounts.auth import revocation, tokens
from accounts.models import Scope
from accounts.selectors import user_by_id
from core.api.answers import Answer
from core.api.fields import Query, Shape, Text

MAX_SESSION_LENGTH = 255


class NewTokensSerializer(Shape):
    session = Text(
        max_length=MAX_SESSION_LENGTH,
        required=False,
        help_text="Your own name for the user's login, by which you can end these tokens and their push.",
    )


class RevocationQuery(Query):
    session = Text(
        max_length=MAX_SESSION_LENGTH, required=False, help_text="Ends only what was issued for this session."
    )


class UserTokensView(ApiView):
    @extend_schema(summary="Issue tokens for a user", request=NewTokensSerializer, responses=TokensSerializer)
    @allow(key=Scope.TOKENS, idempotent=False)
    @frequent(
        tokens.issue_for_each,
        answer=lambda call, issued: Answer(issued, headers={"Cache-Control": "no-store"}),
        writes=False,
    )
    @staticmethod
    def post(call: Call, user_id: str) -> tokens.Wanted:
        return tokens.Wanted(user_id, NewTokensSerializer.parse(call.data).get("session", ""))

    @extend_schema(
        summary="Revoke all of a user's tokens and sessions, or one session's",
        parameters=[RevocationQuery],
        responses={204: None},
    )
    @allow(key=Scope.TOKENS)
    def delete(self, request: Request, user_id: str) -> Response:
        session, user = RevocationQuery.parse(request.query_params).get("session"), user_by_id(user_id)
        if session:
            revocation.end_login(user_id=user.id, login_id=tokens.login_id_of(user, session))
        else:
            revocation.revoke_all(user_ids=[user.id])
        return Response(status=204)
