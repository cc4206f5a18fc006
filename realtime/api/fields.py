from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from core.api.fields import MAX_SEQ, Id
from realtime.events.replay import MAX_LAST
from realtime.names import ROOM_SCHEMA, clean_room


@extend_schema_field(ROOM_SCHEMA)
class RoomName(Id):
    clean = staticmethod(clean_room)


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


@extend_schema_field(
    {"type": "object", "additionalProperties": {"type": "integer", "minimum": 0, "maximum": MAX_LAST}}
)
class Lasts(serializers.Field[dict[str, int], Any, Any, Any]):
    """This field holds a number of latest events for each room."""

    def to_internal_value(self, data: Any) -> dict[str, int]:
        most = settings.BELFRY_MAX_SUBSCRIPTIONS
        if not isinstance(data, dict) or len(data) > most:
            raise serializers.ValidationError(f"Send an object with a number for each of up to {most} rooms.")
        for room, count in data.items():
            if not (type(count) is int and 0 <= count <= MAX_LAST):
                raise serializers.ValidationError({room: f"Use a whole number from 0 to {MAX_LAST}."})
        return data
