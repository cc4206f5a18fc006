"""What a send's `recipients` may hold: ids, users to store along with it, and email addresses."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from django.conf import settings

from accounts.api.serializers import BulkUserSerializer, ProfileSerializer
from core.api.fields import Shape
from core.errors import Invalid
from core.ids import ID_SCHEMA, clean_id
from core.text.jsontext import Json
from notifications import inputs, mailboxes
from notifications.inputs import FieldError, Input, Object
from notifications.models.emails import id_for_address

MAX_OBJECTS = 1000

_NONE: Mapping[str, Json] = MappingProxyType({})


class Recipients(NamedTuple):
    ids: list[str]  # They are sorted, and each object has its id among them.
    users: Mapping[str, Json] = _NONE  # It has the fields to store, by id.
    addresses: Mapping[str, Json] = _NONE  # It has the columns of AddressRecipient, by id.


def has_objects(given: Any) -> bool:
    return isinstance(given, list | tuple) and any(isinstance(item, dict) for item in given)


def _clean(value: Any) -> Recipients:
    try:
        return Recipients(inputs.IDS.clean(value))
    except ValueError:
        if not has_objects(value):
            raise
    return _with_objects(value)


def _with_objects(items: Sequence[Any]) -> Recipients:
    if sum(isinstance(item, dict) for item in items) > MAX_OBJECTS:
        raise ValueError(f"At most {MAX_OBJECTS} objects. Name the other users by their ids.")
    ids: set[str] = set()
    users: dict[str, Json] = {}
    addresses: dict[str, Json] = {}
    for index, item in enumerate(items):
        try:
            if not isinstance(item, dict):
                ids.add(clean_id(item))
            elif "id" in item:
                fields = _parse(BulkUserSerializer, item)
                users.setdefault(fields.pop("id"), {}).update(fields)
            else:
                address = _address(item)
                addresses[id_for_address(address["address"])] = address
        except ValueError as error:
            raise FieldError(inputs.path_of(error, under=str(index)), str(error)) from None
    return Recipients(sorted({*ids, *users, *addresses}), users, addresses)


def _address(item: Json) -> Json:
    if "email" not in item:
        raise ValueError("Give an id for a user, or an email for an address.")
    given = _ADDRESS.clean(item)
    address = given.pop("email")
    usual = {"locale": settings.LANGUAGE_CODE, "timezone": "UTC"}
    return {"address": address, **usual, **_parse(ProfileSerializer, given)}


def _parse(shape: type[Shape], item: Json) -> Json:
    try:
        return shape.parse(item)
    except Invalid as error:
        name, problems = next(iter((error.fields or {"": [error.message]}).items()))
        raise FieldError(name, problems[0]) from None


_ADDRESS = Object(
    "AddressRecipient",
    {"email": mailboxes.ADDRESS, "locale": inputs.text(35), "timezone": inputs.text(64)},
    required=("email",),
)
# POST /users/bulk puts the user's schema into the OpenAPI file.
_KINDS = [ID_SCHEMA, {"$ref": "#/components/schemas/BulkUserRequest"}, _ADDRESS.schema]

RECIPIENTS = Input(_clean, {"type": "array", "items": {"oneOf": _KINDS}})
