"""Checks a send before it is stored, whoever makes it.

By hand, because a serializer takes ten times as long over a batch of a thousand.
"""

import hashlib
import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit
from uuid import UUID

from django.conf import settings

from core import jsontext
from core.errors import Invalid
from core.ids import clean_id
from core.jsontext import Json
from notifications import catalog
from notifications.models import Content
from notifications.models.sends import MAX_TITLE_LENGTH, MAX_URL_LENGTH
from notifications.models.types import MAX_TYPE_LENGTH
from realtime.names import clean_room

T = TypeVar("T")
Cleaners = Mapping[str, Callable[[Any], Any]]

MAX_DEDUPE_KEY_LENGTH = 255
AUDIENCES = ("recipients", "room", "everyone")

# Browsers drop control characters, and read a backslash as a slash.
_MISLEADING_IN_URL = re.compile(r"[\x00-\x1f\x7f\\]|^\s|^//")


class Draft(NamedTuple):
    """Its first fields are those of `Content`."""

    type: str
    actor_id: str | None
    entity_type: str
    entity_id: str | None
    entity_title: str
    entity_url: str
    message: str
    data: Json
    room: str
    urgent: bool
    dedupe_key: str
    everyone: bool
    send_at: datetime | None
    recipients: list[str]
    dry_run: bool


class _FieldError(ValueError):
    def __init__(self, path: str, problem: str) -> None:
        super().__init__(problem)
        self.path = path


def parse_send(fields: Any, *, path: str = "") -> Draft:
    """Raises Invalid, naming the field under `path`. Whether its type and room exist is checked later."""
    return _named(_send, fields, path)


def parse_retraction(fields: Any) -> Json:
    return _named(lambda value: _object(value, RETRACTION, required=("entity",)), fields, "")


def clean_url(value: Any) -> str:
    """Raises ValueError."""
    url = _text(MAX_URL_LENGTH)(value)
    problem = ValueError("A link is http(s), or relative such as /posts/42.")
    try:
        parts = urlsplit(url)
    except ValueError:
        raise problem from None
    absolute = parts.scheme in {"http", "https"} and parts.hostname
    if _MISLEADING_IN_URL.search(url) or (parts.scheme and not absolute):
        raise problem
    return url


def clean_time(value: Any) -> datetime:
    """Raises ValueError. A time without an offset is in UTC."""
    try:
        moment = value if isinstance(value, datetime) else datetime.fromisoformat(value)
    except (TypeError, ValueError):
        raise ValueError("Use an ISO 8601 time, such as 2030-01-31T09:00:00Z.") from None
    if not 1970 <= moment.year <= 9000:
        raise ValueError("The year must be between 1970 and 9000.")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def fingerprint(content: Content, dedupe_key: str) -> UUID:
    if dedupe_key:
        return _digest(dedupe_key)
    message = content.message if content.type == catalog.SYSTEM else ""
    return _digest(content.type, content.actor_id, content.entity_type, content.entity_id, message)


def group_key(kind: catalog.Type, entity_type: str, entity_id: str | None) -> UUID | None:
    """A follow is about its reader, so it needs no entity."""
    if kind.grouped and (entity_id or kind.key == catalog.FOLLOW):
        return _digest(kind.key, entity_type, entity_id)
    return None


def _digest(*parts: str | None) -> UUID:
    return UUID(bytes=hashlib.sha256(jsontext.dumps(parts)).digest()[:16])


def _named(clean: Callable[[Any], T], value: Any, path: str) -> T:
    try:
        return clean(value)
    except ValueError as error:
        raise Invalid.field(_under(path, error) or "body", str(error)) from None


def _under(name: str, error: ValueError) -> str:
    return ".".join(filter(None, [name, getattr(error, "path", "")]))


def _send(value: Any) -> Draft:
    fields = _object(value, SEND, required=("type",))
    audiences = [name for name in AUDIENCES if fields.get(name, False) is not False]
    if len(audiences) != 1:
        name = audiences[-1] if audiences else AUDIENCES[0]
        raise _FieldError(name, "Give exactly one of recipients, room and everyone.")
    is_system = fields["type"] == catalog.SYSTEM
    if is_system and not fields.get("message", "").strip():
        raise _FieldError("message", "A system notification needs a message.")
    entity = fields.get("entity", {})
    return Draft(
        fields["type"],
        fields.get("actor"),
        entity.get("type", ""),
        entity.get("id"),
        entity.get("title", ""),
        entity.get("url", ""),
        fields.get("message", ""),
        fields.get("data", {}),
        fields.get("room", ""),
        is_system and fields.get("urgent", False),
        fields.get("dedupe_key", ""),
        fields.get("everyone", False),
        fields.get("send_at"),
        fields.get("recipients", []),
        fields.get("dry_run", False),
    )


def _object(value: Any, cleaners: Cleaners, *, required: tuple[str, ...]) -> Json:
    """Null stands for a field left out."""
    if not isinstance(value, Mapping):
        raise ValueError("Send a JSON object.")
    cleaned = {}
    for name, given in value.items():
        if name not in cleaners:
            raise _FieldError(name, "There is no such field.")
        if given is not None:
            try:
                cleaned[name] = cleaners[name](given)
            except ValueError as error:
                raise _FieldError(_under(name, error), str(error)) from None
    for name in required:
        if not cleaned.get(name):
            raise _FieldError(name, "This field is required.")
    return cleaned


def _text(limit: int, *, blank: bool = True) -> Callable[[Any], str]:
    def clean(value: Any) -> str:
        if not isinstance(value, str):
            raise ValueError("Send a string.")
        if len(value) > limit:
            raise ValueError(f"At most {limit} characters.")
        if not (value or blank):
            raise ValueError("This field may not be blank.")
        if not jsontext.is_storable(value):
            raise ValueError(jsontext.UNSTORABLE_TEXT)
        return value

    return clean


def _flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("Send true or false.")
    return value


def _data(value: Any) -> Json:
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


def _ids(value: Any) -> list[str]:
    if not isinstance(value, list | tuple | set | frozenset):
        raise ValueError("Send a list of ids.")
    ids = set()
    for index, each in enumerate(value):
        try:
            ids.add(clean_id(each))
        except ValueError as error:
            raise _FieldError(str(index), str(error)) from None
    return sorted(ids)  # so that a chunk's rows lie together in each index


def _entity(value: Any) -> Json:
    return _object(value, ENTITY, required=("type", "id"))


_name = _text(MAX_TYPE_LENGTH, blank=False)

ENTITY: Cleaners = {"type": _name, "id": clean_id, "title": _text(MAX_TITLE_LENGTH), "url": clean_url}
RETRACTION: Cleaners = {"entity": _entity, "type": _name, "actor": clean_id}
SEND: Cleaners = {
    **RETRACTION,
    "message": lambda value: _text(settings.BELFRY_MAX_NOTIFICATION_LENGTH)(value),
    "data": _data,
    "urgent": _flag,
    "send_at": clean_time,
    "dedupe_key": _text(MAX_DEDUPE_KEY_LENGTH),
    "dry_run": _flag,
    "recipients": _ids,
    "room": clean_room,
    "everyone": _flag,
}
