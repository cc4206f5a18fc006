"""The values that a send may hold. Each says once how a value is checked, and how OpenAPI describes it.

They are plain functions, because serializer fields take ten times as long over a batch of a thousand.
"""

import re
from collections.abc import Callable, Mapping, Sized
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar

from django.conf import settings

from core.errors import Invalid
from core.ids import ID_SCHEMA, clean_id
from core.text import jsontext, link_schemes
from core.text.jsontext import Json
from realtime.names import ROOM_SCHEMA, clean_room

T = TypeVar("T")

MAX_URL_LENGTH = link_schemes.MAX_LENGTH
MAX_ACTIONS = 3
MAX_ACTION_ID_LENGTH = 64


class FieldError(ValueError):
    def __init__(self, path: str, problem: str) -> None:
        super().__init__(problem)
        self.path = path


class Input(NamedTuple):
    clean: Callable[[Any], Any]  # It raises ValueError.
    schema: Json

    def explained(self, description: str) -> "Input":
        return self._replace(schema={**self.schema, "description": description})


class Object(NamedTuple):
    name: str  # Its schema in OpenAPI has this name.
    fields: Mapping[str, "Input | Object"]
    required: tuple[str, ...] = ()

    @property
    def schema(self) -> Json:
        properties = {name: field.schema for name, field in self.fields.items()}
        required = {"required": [*self.required]} if self.required else {}
        return {"type": "object", "properties": properties, **required, "additionalProperties": False}

    def clean(self, value: Any) -> Json:
        """Null stands for a field left out."""
        if not isinstance(value, Mapping):
            raise ValueError("Send a JSON object.")
        cleaned = {}
        for name, given in value.items():
            if name not in self.fields:
                raise FieldError(name, "There is no such field.")
            if given is not None:
                try:
                    cleaned[name] = self.fields[name].clean(given)
                except ValueError as error:
                    raise FieldError(path_of(error, under=name), str(error)) from None
        for name in self.required:
            if not cleaned.get(name):
                raise FieldError(name, "This field is required.")
        return cleaned


def path_of(error: ValueError, *, under: str) -> str:
    return ".".join(filter(None, [under, getattr(error, "path", "")]))


def checked(clean: Callable[[Any], T], value: Any, *, path: str = "") -> T:
    """Raises Invalid, naming the field under `path`."""
    try:
        return clean(value)
    except ValueError as error:
        raise Invalid.field(path_of(error, under=path) or "body", str(error)) from None


def whole(least: int, most: int) -> Input:
    def clean(value: Any) -> int:
        if type(value) is not int or not least <= value <= most:
            raise ValueError(f"Send a whole number from {least} to {most}.")
        return value

    return Input(clean, {"type": "integer", "minimum": least, "maximum": most})


def text(limit: int, *, blank: bool = True) -> Input:
    schema = {"type": "string", **({} if blank else {"minLength": 1}), "maxLength": limit}
    return Input(lambda value: clean_text(value, limit, blank=blank), schema)


def optional(given_as: Input) -> Input:
    """An empty text then stands for a field left out."""
    return given_as._replace(clean=lambda value: given_as.clean(value) or None)


def ids(limit: int) -> Input:
    def clean(value: Any) -> list[str]:
        if isinstance(value, Sized) and len(value) > limit:
            raise ValueError(f"At most {limit} ids.")
        return _clean_ids(value)

    return Input(clean, {**IDS.schema, "maxItems": limit})


def clean_text(value: Any, limit: int, *, blank: bool = True) -> str:
    if not isinstance(value, str):
        raise ValueError("Send a string.")
    if len(value) > limit:
        raise ValueError(f"At most {limit} characters.")
    if not (value or blank):
        raise ValueError("This field may not be blank.")
    if not jsontext.is_storable(value):
        raise ValueError(jsontext.UNSTORABLE_TEXT)
    return value


def clean_url(value: Any) -> str:
    return link_schemes.clean(clean_text(value, MAX_URL_LENGTH))


def clean_time(value: Any) -> datetime:
    """A time without an offset is in UTC."""
    try:
        moment = value if isinstance(value, datetime) else datetime.fromisoformat(value)
    except (TypeError, ValueError):
        raise ValueError("Use an ISO 8601 time, such as 2030-01-31T09:00:00Z.") from None
    if not 1970 <= moment.year <= 9000:
        raise ValueError("The year must be between 1970 and 9000.")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _clean_flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("Send true or false.")
    return value


def _clean_data(value: Any) -> Json:
    if not isinstance(value, dict):
        raise ValueError("Send a JSON object.")
    try:
        jsontext.check(value)
        size = len(jsontext.dumps(value))
    except (Invalid, TypeError) as error:
        raise ValueError(str(error)) from None
    if size > settings.BELFRY_MAX_DATA_BYTES:
        raise ValueError(f"At most {settings.BELFRY_MAX_DATA_BYTES} bytes, as JSON.")
    return value


def _clean_ids(value: Any) -> list[str]:
    if not isinstance(value, list | tuple | set | frozenset):
        raise ValueError("Send a list of ids.")
    ids = set()
    for index, item in enumerate(value):
        try:
            ids.add(clean_id(item))
        except ValueError as error:
            raise FieldError(str(index), str(error)) from None
    return sorted(ids)  # A chunk's rows then lie together in each index.


def _clean_action_id(value: Any) -> str:
    if not isinstance(value, str) or not _ACTION_ID.fullmatch(value):
        raise ValueError(
            f"Use 1 to {MAX_ACTION_ID_LENGTH} letters, digits, _, ., : and -, with no dot first."
        )
    return value


def _clean_actions(value: Any) -> list[Json]:
    if not isinstance(value, list | tuple) or len(value) > MAX_ACTIONS:
        raise ValueError(f"Send a list of up to {MAX_ACTIONS} actions.")
    actions: dict[str, Json] = {}
    for index, item in enumerate(value):
        try:
            action = _ACTION.clean(item)
            if action["id"] in actions:
                raise FieldError("id", "Another action has this id.")
            if not action["label"].strip():
                raise FieldError("label", "This field may not be blank.")
        except ValueError as error:
            raise FieldError(path_of(error, under=str(index)), str(error)) from None
        actions[action["id"]] = {name: given for name, given in action.items() if given}
    return [*actions.values()]


DATA = Input(_clean_data, {"type": "object", "additionalProperties": True})
FLAG = Input(_clean_flag, {"type": "boolean"})
ID = Input(clean_id, ID_SCHEMA)
IDS = Input(_clean_ids, {"type": "array", "items": ID_SCHEMA})
LINK = Input(clean_url, {"type": "string", "maxLength": MAX_URL_LENGTH}).explained(
    "http(s), relative, or with a scheme in BELFRY_LINK_SCHEMES."
)
IMAGE = Input(
    lambda value: link_schemes.clean(clean_text(value, MAX_URL_LENGTH), image=True), LINK.schema
).explained("http(s), or relative.")
ROOM = Input(clean_room, ROOM_SCHEMA)
TIME = Input(clean_time, {"type": "string", "format": "date-time"})

_ACTION_ID = re.compile(rf"[A-Za-z0-9_:-][A-Za-z0-9_.:-]{{0,{MAX_ACTION_ID_LENGTH - 1}}}")
_ACTION = Object(
    "Action",
    {
        "id": Input(_clean_action_id, {"type": "string", "pattern": f"^{_ACTION_ID.pattern}$"}),
        "label": text(100, blank=False),
        "url": LINK,
    },
    required=("id", "label"),
)
ACTIONS = Input(_clean_actions, {"type": "array", "maxItems": MAX_ACTIONS, "items": _ACTION.schema})
