"""Serializers and fields that refuse what DRF would quietly convert or ignore."""

import functools
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from django.conf import settings
from django.utils.functional import cached_property
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.validators import ProhibitSurrogateCharactersValidator

from core.api.errors import MAX_FIELDS_NAMED, invalid
from core.ids import ID_SCHEMA, clean_id
from core.text.jsontext import UNSTORABLE_TEXT, Json, dumps, is_storable

MAX_SEQ = 2**53


class Shape(serializers.Serializer[Any]):
    """This describes a JSON object.

    A misspelt field is an error, since ignoring `dryrun` would send for real.
    """

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and not self._names.issuperset(data):
            names = islice(data, len(self.fields) + MAX_FIELDS_NAMED)
            raise serializers.ValidationError(
                {name: ["There is no such field."] for name in names if name not in self._names}
            )
        return super().to_internal_value(data)

    def run_validators(self, value: Any) -> None:
        if self.validators:  # DRF would copy the value and go through the fields even for none.
            super().run_validators(value)

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(self.fields)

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

    @classmethod
    def describe(cls, instance: object) -> Json:
        return _shared(cls).to_representation(instance)


@functools.cache
def _shared(shape: type[Shape]) -> Shape:
    """Returns the one instance of the shape.

    Making a serializer copies all its fields, which takes longer than validating with them.
    """
    return shape()


class Query(Shape):
    """This describes a query string. Use DRF's own fields in it, since everything there is text.

    A page's form sends its empty fields too, so those count as left out. The API refuses them before this.
    """

    def to_internal_value(self, data: Any) -> Any:
        given = {name: data[name] for name in self.fields if data.get(name, "") != ""}
        return super().to_internal_value(given)


@extend_schema_field(ID_SCHEMA)
class Id(serializers.Field[str, Any, str, Any]):
    clean = staticmethod(clean_id)

    def to_internal_value(self, data: Any) -> str:
        try:
            return self.clean(data)
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None

    def to_representation(self, value: str) -> str:
        return value


class List(serializers.ListField):
    """Checks the length before the items, so that an overlong list costs nothing.

    Each one that takes input has a `max_length`, or a `limit` that names the setting which holds it.
    """

    def __init__(self, *, limit: str = "", **options: Any) -> None:
        super().__init__(**options)
        self.limit = limit

    def to_internal_value(self, data: Any) -> list[Any]:
        most = getattr(settings, self.limit) if self.limit else self.max_length
        if isinstance(data, list) and most is not None and len(data) > most:
            self.fail("max_length", max_length=most)
        return super().to_internal_value(data)


class Dict(serializers.DictField):
    """This checks the length before the items, for an object whose keys the caller chooses."""

    def __init__(self, *, max_length: int, **options: Any) -> None:
        super().__init__(**options)
        self.max_length = max_length

    def to_internal_value(self, data: Any) -> Json:
        if isinstance(data, dict) and len(data) > self.max_length:
            raise serializers.ValidationError(f"At most {self.max_length} entries.")
        return super().to_internal_value(data)


class Ids(List):
    """This gives each id once, in the order given."""

    child = Id()

    def run_child_validation(self, data: Any) -> list[str]:
        ids: dict[str, None] = {}
        for index, item in enumerate(data):
            try:
                ids[clean_id(item)] = None
            except ValueError as error:
                raise serializers.ValidationError({index: [str(error)]}) from None  # type: ignore[dict-item]
        return list(ids)


class Text(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # That one goes through the characters in Python, which takes longer than all the rest of a call.
        self.validators = [
            check for check in self.validators if not isinstance(check, ProhibitSurrogateCharactersValidator)
        ]

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        text = super().to_internal_value(data)
        if self.max_length is not None and len(text) > self.max_length:
            # This comes before any validator reads the text.
            self.fail("max_length", max_length=self.max_length)
        if not is_storable(text):
            raise serializers.ValidationError(UNSTORABLE_TEXT)
        return text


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
    """This is the caller's own JSON object, which Belfry only passes on."""

    def to_internal_value(self, data: Any) -> Json:
        if not isinstance(data, dict):
            raise serializers.ValidationError("Send a JSON object.")
        if len(dumps(data)) > settings.BELFRY_MAX_DATA_BYTES:
            raise serializers.ValidationError(f"At most {settings.BELFRY_MAX_DATA_BYTES} bytes, as JSON.")
        return data

    def to_representation(self, value: Json) -> Json:
        return value
