"""Serializers and fields that refuse what DRF would quietly convert or ignore."""

import functools
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from core.api.errors import invalid
from core.ids import ID_SCHEMA, clean_id
from core.jsontext import Json, dumps

MAX_SEQ = 2**53


class Shape(serializers.Serializer[Any]):
    """A JSON object. A misspelt field is an error, since ignoring `dryrun` would send for real."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := [name for name in data if name not in self.fields]):
            raise serializers.ValidationError({name: ["There is no such field."] for name in unknown})
        return super().to_internal_value(data)

    @classmethod
    def parse(cls, data: Any, **options: Any) -> Json:
        """Returns the valid values, or raises Invalid. It serves REST bodies and socket commands alike."""
        if not options:
            with suppress(serializers.ValidationError):
                return dict(_shared(cls).run_validation(data))
        serializer = cls(data=data, **options)
        if not serializer.is_valid():
            raise invalid(serializer.errors)
        return dict(serializer.validated_data)


@functools.cache
def _shared(shape: type[Shape]) -> Shape:
    """Making a serializer copies all its fields, which takes longer than validating with them."""
    return shape()


class Query(Shape):
    """A query string. Use DRF's own fields in it, since everything there is text."""

    def to_internal_value(self, data: Any) -> Any:
        given = {name: data[name] for name in data if name in self.fields and data[name] != ""}
        return super().to_internal_value(given)


@extend_schema_field(ID_SCHEMA)
class Id(serializers.Field[str, Any, str, Any]):
    def to_internal_value(self, data: Any) -> str:
        try:
            return clean_id(data)
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None

    def to_representation(self, value: str) -> str:
        return value


class List(serializers.ListField):
    """Checks the length before the items, so that an overlong list costs nothing."""

    def to_internal_value(self, data: Any) -> list[Any]:
        if isinstance(data, list) and self.max_length is not None and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().to_internal_value(data)


class Ids(List):
    """Each id once, in the order given."""

    child = Id()

    def run_child_validation(self, data: Any) -> list[str]:
        try:
            return list(dict.fromkeys(map(clean_id, data)))
        except ValueError:
            return super().run_child_validation(data)  # slower, and names the item


class Text(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class Flag(serializers.BooleanField):
    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool):
            self.fail("invalid", input=data)
        return data


class Whole(serializers.IntegerField):
    def __init__(self, *, min_value: int = 0, max_value: int = MAX_SEQ, **options: Any) -> None:
        super().__init__(min_value=min_value, max_value=max_value, **options)

    def to_internal_value(self, data: Any) -> int:
        if type(data) is not int:
            self.fail("invalid")
        return data


@extend_schema_field({"type": "object", "additionalProperties": True})
class Data(serializers.Field[Json, Any, Json, Any]):
    """The caller's own JSON object, which Belfry only passes on."""

    def to_internal_value(self, data: Any) -> Json:
        if not isinstance(data, dict):
            raise serializers.ValidationError("Send a JSON object.")
        if len(dumps(data)) > settings.BELFRY_MAX_DATA_BYTES:
            raise serializers.ValidationError(f"At most {settings.BELFRY_MAX_DATA_BYTES} bytes, as JSON.")
        return data

    def to_representation(self, value: Json) -> Json:
        return value
