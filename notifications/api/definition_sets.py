"""All types and categories in one call, for `python -m belfry_client types`."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ApiView, allow
from accounts.models import Scope
from core.api.fields import Dict, Flag, Shape, Text
from core.http import thread_pools
from notifications.api.serializers.fields import Described
from notifications.api.serializers.preferences import TypeSerializer
from notifications.services import definition_sets

MAX_AT_ONCE = 2000

_OBJECT = {"type": "object", "additionalProperties": True}


def _by_key(path: str, *, deleting: bool) -> Dict:
    said = f"By key, the body of PUT {path}." + " Null deletes one." * deleting
    child = Described(_OBJECT, allow_null=deleting)
    return Dict(child=child, max_length=MAX_AT_ONCE, required=not deleting, help_text=said)


class DefinitionsSerializer(Shape):
    types = _by_key("/types/{key}", deleting=False)
    categories = _by_key("/categories/{key}", deleting=False)


class NewDefinitionsSerializer(Shape):
    types = _by_key("/types/{key}", deleting=True)
    categories = _by_key("/categories/{key}", deleting=True)
    dry_run = Flag(required=False, help_text="Answers what would change, and stores nothing.")


class DefinitionChangeSerializer(Shape):
    kind = Text(help_text="types or categories.")
    key = Text()
    before = Described(_OBJECT, allow_null=True)
    after = Described(_OBJECT, allow_null=True)


class DefinitionChangesSerializer(Shape):
    changes = DefinitionChangeSerializer(many=True)


class DefinitionsView(ApiView):
    @extend_schema(
        summary="Read all types and categories, without their defaults", responses=DefinitionsSerializer
    )
    @allow(key=Scope.NOTIFICATIONS)
    def get(self, request: Request) -> Response:
        return Response(definition_sets.stored())

    @extend_schema(
        summary="Replace or delete many types and categories, all or nothing",
        request=NewDefinitionsSerializer,
        responses=DefinitionChangesSerializer,
    )
    @allow(key=Scope.NOTIFICATIONS)
    def patch(self, request: Request) -> Response:
        thread_pools.move_to(thread_pools.BULK)
        given = NewDefinitionsSerializer.parse(request.data)
        dry_run = given.pop("dry_run", False)
        changes = definition_sets.replace(given, parse_type=TypeSerializer.parse, dry_run=dry_run)
        return Response({"changes": [change._asdict() for change in changes]})
