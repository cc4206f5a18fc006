from datetime import datetime
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from core.api.fields import Id, Shape, Text
from notifications import drafts
from notifications.models.sends import MAX_TITLE_LENGTH, MAX_URL_LENGTH
from notifications.models.types import MAX_TYPE_LENGTH


@extend_schema_field(OpenApiTypes.DATETIME)
class Moment(serializers.Field[datetime, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> datetime:
        try:
            return drafts.clean_time(data)
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None


@extend_schema_field({"type": "string", "pattern": "^([01][0-9]|2[0-3]):[0-5][0-9]$", "example": "22:00"})
class Clock(serializers.TimeField):
    def __init__(self, **options: Any) -> None:
        super().__init__(input_formats=["%H:%M", "%H:%M:00"], **options)


class EntityKeySerializer(Shape):
    type = Text(max_length=MAX_TYPE_LENGTH, trim_whitespace=False)
    id = Id()


class EntitySerializer(EntityKeySerializer):
    title = Text(max_length=MAX_TITLE_LENGTH, required=False, allow_blank=True)
    url = Text(max_length=MAX_URL_LENGTH, required=False, allow_blank=True, help_text="http(s), or relative.")
