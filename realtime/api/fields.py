from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from core.api.fields import MAX_SEQ
from realtime.names import ROOM_SCHEMA, clean_room


@extend_schema_field(ROOM_SCHEMA)
class RoomName(serializers.Field[str, Any, str, Any]):
    def to_internal_value(self, data: Any) -> str:
        try:
            return clean_room(data)
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None

    def to_representation(self, value: str) -> str:
        return value


@extend_schema_field(
    {"type": "object", "additionalProperties": {"type": "integer", "minimum": 0, "nullable": True}}
)
class Cursors(serializers.Field[dict[str, int | None], Any, Any, Any]):
    """This field holds a seq, or null, for each room.

    A name that is no room's is refused later, like any missing room.
    """

    def to_internal_value(self, data: Any) -> dict[str, int | None]:
        if not isinstance(data, dict):
            raise serializers.ValidationError("Send an object with a seq for each room.")
        if len(data) > settings.BELFRY_MAX_CURSORS:
            raise serializers.ValidationError(f"At most {settings.BELFRY_MAX_CURSORS} rooms.")
        for room, seq in data.items():
            if seq is not None and not (type(seq) is int and 0 <= seq <= MAX_SEQ):
                raise serializers.ValidationError({room: "A seq is a whole number, 0 or more."})
        return data

    def to_representation(self, value: Any) -> Any:
        return value
