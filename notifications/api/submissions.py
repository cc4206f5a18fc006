"""What the two calls that send have in common."""

from collections.abc import Iterable, Mapping
from typing import IO, Any

from django.conf import settings

from accounts.models import ApiKey, Scope
from core.api.codec import JsonParser, parse_body
from core.errors import Forbidden
from core.http import bodies
from core.text.jsontext import Json
from notifications.engine.recipients import has_objects


class SendsParser(JsonParser):
    """The server lets a larger body through to these calls. Only attachments may use the extra space."""

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        raw, limit = stream.read(), settings.BELFRY_MAX_BODY_BYTES
        if len(raw) > limit and len(raw) - bodies.size_of_base64(raw) > limit:
            raise bodies.too_large(limit)
        return parse_body(raw)


def sets_passwords(sends: Any) -> bool:
    """Hashing one takes too long for a call that shares a commit."""
    return any("password" in recipient for recipient in _objects(sends))


def check_scope(key: object, sends: Any) -> None:
    assert isinstance(key, ApiKey)
    if not key.allows(Scope.USERS) and any("id" in recipient for recipient in _objects(sends)):
        raise Forbidden(
            "This key lacks the scope users, which storing a recipient needs. Name the user by id.",
            code="missing_scope",
        )


def _objects(sends: Any) -> Iterable[Json]:
    """Yields the recipients that are objects, from input that has not been checked yet."""
    for send in sends if isinstance(sends, list) else ():
        if isinstance(send, dict) and has_objects(send.get("recipients")):
            yield from (recipient for recipient in send["recipients"] if isinstance(recipient, dict))
