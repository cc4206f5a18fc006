from datetime import datetime
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from core.api.fields import Id, Shape, Text
from core.text.jsontext import Json
from notifications import inputs
from notifications.engine import drafts
from notifications.models.types import MAX_TYPE_LENGTH


@extend_schema_field(OpenApiTypes.DATETIME)
class Moment(serializers.Field[datetime, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> datetime:
        try:
            return inputs.clean_time(data)
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None


@extend_schema_field({"type": "string", "pattern": "^([01][0-9]|2[0-3]):[0-5][0-9]$", "example": "22:00"})
class Clock(serializers.TimeField):
    def __init__(self, **options: Any) -> None:
        super().__init__(input_formats=["%H:%M", "%H:%M:00"], **options)


class EntityKeySerializer(Shape):
    type = Text(max_length=MAX_TYPE_LENGTH, trim_whitespace=False)
    id = Id()


class Described(serializers.Field[Any, Any, Any, Any]):
    """Shows an input in the OpenAPI file."""

    def __init__(self, schema: Json, **options: Any) -> None:
        super().__init__(**options)
        extend_schema_field(schema)(self)  # type: ignore[type-var]

    def to_internal_value(self, data: Any) -> Any:
        return data


def unchecked(shape: inputs.Object) -> dict[str, Any]:
    """Returns optional fields for a serializer, which leaves their checks to the service."""
    return {
        name: Described(field.schema, required=False, allow_null=True) for name, field in shape.fields.items()
    }


def serializer_for(shape: inputs.Object) -> type[Shape]:
    """Returns a serializer for the OpenAPI file. The shape itself checks what is sent."""
    if shape.name not in _serializers:
        fields = {
            name: serializer_for(field)(required=name in shape.required)
            if isinstance(field, inputs.Object)
            else Described(field.schema, required=name in shape.required)
            for name, field in shape.fields.items()
        }
        _serializers[shape.name] = type(f"{shape.name}Serializer", (Shape,), fields)
    return _serializers[shape.name]


_serializers: dict[str, type[Shape]] = {}

EntitySerializer = serializer_for(drafts.ENTITY)
