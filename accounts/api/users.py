"""What a backend does with its users."""

from collections import defaultdict
from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import services
from accounts.api.base import ApiView, allow
from accounts.api.frequent import Call, frequent
from accounts.api.serializers import BulkResultSerializer, BulkUsersSerializer, UserSerializer
from accounts.models import Scope, User
from accounts.personal_data import exporting, privacy
from accounts.selectors import user_by_id
from core.api.answers import Answer
from core.errors import Invalid
from core.ids import ID_RULE, is_id
from core.text.jsontext import Json


def _upserted(call: Call, result: tuple[User, bool]) -> Answer:
    user, created = result
    return Answer(UserSerializer.describe(user), 201 if created else 200)


class UserView(ApiView):
    @extend_schema(summary="Read a user", responses=UserSerializer)
    @allow(key=Scope.USERS)
    def get(self, request: Request, user_id: str) -> Response:
        return Response(UserSerializer.describe(user_by_id(user_id)))

    @extend_schema(
        summary="Create a user, or change the fields given",
        request=UserSerializer,
        responses={200: UserSerializer, 201: UserSerializer},
    )
    @allow(key=Scope.USERS)
    @frequent(services.upsert_each, answer=_upserted, unless=lambda call: "password" in call.data)
    @staticmethod
    def put(call: Call, user_id: str) -> tuple[str, services.Fields]:
        if "\N{REPLACEMENT CHARACTER}" in user_id:  # The server puts it for any bad byte, so ids would merge.
            raise Invalid.field("id", "Percent-encode an id as UTF-8.")
        if not is_id(user_id):
            raise Invalid.field("id", ID_RULE)
        fields = UserSerializer.parse(call.data)
        if str(call.data.get("id", user_id)) != user_id:
            raise Invalid.field("id", "An id cannot be changed. Leave it out, or give the one in the path.")
        return user_id, services.with_checked_password(user_id, fields)

    @extend_schema(summary="Erase a user and all that they wrote", responses={204: None})
    @allow(key=Scope.USERS)
    def delete(self, request: Request, user_id: str) -> Response:
        privacy.erase_user(user=user_by_id(user_id))
        return Response(status=204)


class BulkUsersView(ApiView):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if request.method != "POST":
            return UserView.as_view()(request, user_id="bulk")  # It is a valid id, too.
        return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """Hashes the passwords first, because with an Idempotency-Key all of `post` is one transaction."""
        super().initial(request, *args, **kwargs)
        users: defaultdict[str, Json] = defaultdict(dict)
        for fields in BulkUsersSerializer.parse(request.data)["users"]:
            users[fields.pop("id")].update(fields)
        self._users = {
            user_id: services.with_checked_password(user_id, fields) for user_id, fields in users.items()
        }

    @extend_schema(
        summary="Create or change many users, all or nothing",
        request=BulkUsersSerializer,
        responses=BulkResultSerializer,
    )
    @allow(key=Scope.USERS)
    def post(self, request: Request) -> Response:
        created = services.upsert_users(users=self._users)
        return Response({"created": len(created), "updated": len(self._users) - len(created)})


class UserExportView(ApiView):
    @extend_schema(summary="Export all of a user's data", responses={200: dict})
    @allow(key=Scope.USERS)
    def get(self, request: Request, user_id: str) -> HttpResponseBase:
        self.note_read(user := user_by_id(user_id))
        return exporting.as_response(user)
