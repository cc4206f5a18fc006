"""What a send's `email` may hold. Nothing in it can add a header line, or replace a header of Belfry's."""

import base64
import hashlib
import re
from collections.abc import Mapping
from typing import Any
from uuid import UUID

from core.http.bodies import MAX_ATTACHED_BYTES
from core.text import jsontext
from core.text.jsontext import Json
from notifications import inputs, mailboxes
from notifications.inputs import FieldError, Input, Object

MAX_COPIES = 20  # With both lists full, an email stays within the 50 recipients that providers allow.
MAX_HEADERS = 20
MAX_ATTACHMENTS = 20
_MAX_HEADER_LENGTH = 900  # With its name, a header then fits a line of 998 characters (RFC 5322).

_HEADER_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,63}")
_RESERVED_HEADER = re.compile(
    r"from|sender|reply-to|to|cc|bcc|subject|date|message-id|in-reply-to|references|return-path|received"
    r"|auto-submitted|mime-version|dkim-signature|authentication-results|(content|resent|arc)-.*"
    r"|list-unsubscribe.*",
    re.IGNORECASE,
)
_CONTENT_TYPE = re.compile(r"[\w.+-]{1,60}/[\w.+-]{1,120}(; ?charset=[\w.-]{1,40})?", re.ASCII)


def _clean_headers(value: Any) -> Json:
    if not isinstance(value, Mapping) or len(value) > MAX_HEADERS:
        raise ValueError(f"Send a JSON object with up to {MAX_HEADERS} headers.")
    for name, text in value.items():
        if not (isinstance(name, str) and _HEADER_NAME.fullmatch(name)):
            raise ValueError("A header's name has up to 64 letters, digits, _ and -, with a letter first.")
        if _RESERVED_HEADER.fullmatch(name):
            raise FieldError(name, "Belfry or the mail server sets this header.")
        try:
            mailboxes.clean_line(text, _MAX_HEADER_LENGTH)
        except ValueError as error:
            raise FieldError(name, str(error)) from None
    if len({name.lower() for name in value}) < len(value):
        raise ValueError("A header is given twice.")
    return dict(value)


def _clean_file_name(value: Any) -> str:
    name = mailboxes.clean_line(value, 200)
    if re.search(r"[/\\]", name) or not name.strip(". "):
        raise ValueError("Send a file's name without a folder, such as invoice.pdf.")
    return name


def _clean_content_type(value: Any) -> str:
    if not (isinstance(value, str) and _CONTENT_TYPE.fullmatch(value)):
        raise ValueError("Send a media type, such as application/pdf.")
    if value.lower().startswith(("multipart/", "message/")):  # MIME allows these no base64 (RFC 2045, 6.4).
        raise ValueError("Send this kind of file as application/octet-stream.")
    return value


def _clean_content(value: Any) -> bytes:
    try:
        return base64.b64decode("".join(value.splitlines()), validate=True)
    except (AttributeError, TypeError, ValueError):
        raise ValueError("Send the file's bytes as a string in base64.") from None


def _clean_attachments(value: Any) -> list[Json]:
    """Gives each content in the lines that an email needs, so that no email has to encode it again."""
    attachments = _ATTACHMENTS.clean(value)
    if sum(len(attachment["content"]) for attachment in attachments) > MAX_ATTACHED_BYTES:
        raise ValueError(f"At most {MAX_ATTACHED_BYTES} bytes in all, before base64.")
    return [
        attachment
        | {"size": len(attachment["content"]), "content": base64.encodebytes(attachment["content"]).decode()}
        for attachment in attachments
    ]


def _list_of(entry: Input | Object, most: int) -> Input:
    def clean(value: Any) -> list[Any]:
        if not isinstance(value, list | tuple) or len(value) > most:
            raise ValueError(f"Send a list of up to {most}.")
        cleaned = []
        for index, given in enumerate(value):
            try:
                cleaned.append(entry.clean(given))
            except ValueError as error:
                raise FieldError(inputs.path_of(error, under=str(index)), str(error)) from None
        return cleaned

    return Input(clean, {"type": "array", "maxItems": most, "items": entry.schema})


_ATTACHMENTS = _list_of(
    Object(
        "EmailAttachment",
        {
            "name": Input(_clean_file_name, inputs.text(200, blank=False).schema),
            "content_type": Input(_clean_content_type, {"type": "string", "example": "application/pdf"}),
            "content": Input(_clean_content, {"type": "string"}).explained("In base64."),
        },
        required=("name", "content_type", "content"),
    ),
    MAX_ATTACHMENTS,
)
_COPIES = _list_of(mailboxes.MAILBOX, MAX_COPIES).explained("Only for a send to a single recipient.")

ENVELOPE = Object(
    "Envelope",
    {
        "from": mailboxes.MAILBOX,
        "reply_to": mailboxes.MAILBOX,
        "cc": _COPIES,
        "bcc": _COPIES,
        "headers": Input(
            _clean_headers,
            {"type": "object", "additionalProperties": inputs.text(_MAX_HEADER_LENGTH, blank=False).schema},
        ),
        "attachments": Input(_clean_attachments, _ATTACHMENTS.schema).explained("10 MB in all."),
    },
)


def enclosures_of(email: Json) -> UUID | None:
    """Returns a digest of what would be lost if another email were sent in this one's place."""
    parts = [email.get(name) or None for name in ("cc", "bcc", "attachments")]
    return UUID(bytes=hashlib.sha256(jsontext.dumps(parts)).digest()[:16]) if any(parts) else None


def as_row(send_id: UUID, email: Json) -> Json:
    """Returns the columns of its Envelope."""
    attachments = email.get("attachments", [])
    return {
        "id": send_id,
        "fields": {name: value for name, value in email.items() if name != "attachments"},
        "attachments": attachments,
        "size": sum(attachment["size"] for attachment in attachments),
    }
