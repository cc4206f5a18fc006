"""What the server refuses in a send's addresses, its `email` and its `expires_at`."""

import base64
import re
from collections.abc import Iterator
from datetime import UTC, datetime

from belfry_client.base import Json

MAX_ATTACHED_BYTES = 10 * 1024 * 1024

_MAX_OBJECTS = 1000
_ADDRESS = r"[^@\s<>,]+@(localhost|[^@\s<>,]+\.[^@\s<>,]+)"
_MAILBOX = re.compile(rf'{_ADDRESS}|("[^\r\n]*" *|[^<>@"\r\n]*)<{_ADDRESS}>')
_RESERVED_HEADER = re.compile(
    r"from|sender|reply-to|to|cc|bcc|subject|date|message-id|in-reply-to|references|return-path|received"
    r"|auto-submitted|mime-version|dkim-signature|authentication-results|(content|resent|arc)-.*"
    r"|list-unsubscribe.*",
    re.IGNORECASE,
)

Fault = tuple[str, str]  # It is a field's path, and its problem.


def faults(send: Json, declared: Json) -> Iterator[Fault]:
    """`declared` has the fields that the send's type was given."""
    yield from _of_recipients(send, declared)
    if email := send.get("email"):
        yield from _of_email(email, send.get("recipients"))
        if not declared.get("email"):
            yield "email", "This needs a type with an email of its own."
    if send.get("expires_at"):
        start = max(datetime.now(UTC), _time(send.get("send_at") or "1970-01-01"))
        if _time(send["expires_at"]) <= start:
            yield "expires_at", "Give a time that is still to come, and after send_at."


def _of_recipients(send: Json, declared: Json) -> Iterator[Fault]:
    objects = {n: given for n, given in enumerate(send.get("recipients") or ()) if isinstance(given, dict)}
    if len(objects) > _MAX_OBJECTS:
        yield "recipients", f"At most {_MAX_OBJECTS} objects."
    for number, given in objects.items():
        if "id" in given:
            continue
        if "email" not in given:
            yield f"recipients.{number}", "Give an id for a user, or an email for an address."
        for name in given.keys() - {"email", "locale", "timezone"}:
            yield f"recipients.{number}.{name}", "There is no such field."
        if not re.fullmatch(_ADDRESS, str(given.get("email"))):
            yield f"recipients.{number}.email", "Send one email address."
        if send.get("within"):
            yield "within", "An address is in no room."
        if not all(action.get("url") for action in send.get("actions") or ()):
            yield "actions", "For an address, give each action a url."
        if not _has_email_channel(declared):
            yield "recipients", "An address can only get email. Add email to the type's channels."


def _has_email_channel(declared: Json) -> bool:
    if declared.get("channels") is not None:
        return "email" in declared["channels"]
    return bool(declared.get("email")) or declared["key"] in {"system", "mention", "reply", "group_invite"}


def _of_email(email: Json, recipients: list[object] | None) -> Iterator[Fault]:
    mailboxes = {name: email[name] for name in ("from", "reply_to") if email.get(name)}
    for name in ("cc", "bcc"):
        mailboxes |= {f"{name}.{number}": copy for number, copy in enumerate(email.get(name) or ())}
        if email.get(name) and (recipients is None or len({*map(str, recipients)}) > 1):
            yield f"email.{name}", "Copies need a send to a single recipient."
    for path, mailbox in mailboxes.items():
        if not _MAILBOX.fullmatch(mailbox.strip(" ")):
            yield f"email.{path}", "Send one address."
    for name, value in (email.get("headers") or {}).items():
        if _RESERVED_HEADER.fullmatch(name) or re.search(r"[\r\n]|=\?", value):
            yield f"email.headers.{name}", "Send one line, for a header that Belfry does not set."
    size = 0
    for number, attachment in enumerate(email.get("attachments") or ()):
        for name in ("name", "content_type", "content"):
            if not attachment.get(name):
                yield f"email.attachments.{number}.{name}", "This field is required."
        try:
            size += len(base64.b64decode("".join(attachment["content"].splitlines()), validate=True))
        except ValueError:
            yield f"email.attachments.{number}.content", "Send the file's bytes in base64."
    if size > MAX_ATTACHED_BYTES:
        yield "email.attachments", f"At most {MAX_ATTACHED_BYTES} bytes in all."


def _time(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
