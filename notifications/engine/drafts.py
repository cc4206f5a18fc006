"""What a send may hold. The one check of it, whoever makes it, and the source of its OpenAPI schema."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.conf import settings

from core.errors import Invalid
from core.text import jsontext
from core.text.jsontext import Json
from notifications import catalog, inputs, wording
from notifications.engine.envelopes import ENVELOPE, enclosures_of
from notifications.engine.recipients import RECIPIENTS, Recipients
from notifications.inputs import FieldError, Input, Object
from notifications.models import Content
from notifications.models.content import MAX_KEY_LENGTH, MAX_TITLE_LENGTH, PASSED_ON
from notifications.models.types import MAX_TYPE_LENGTH

MAX_LEFT_OUT = 10_000
MAX_RETRACTED_FOR = 1000
AUDIENCES = ("recipients", "room", "everyone")

_NAME = inputs.text(MAX_TYPE_LENGTH, blank=False)
_MESSAGE = Input(
    lambda value: inputs.clean_text(value, settings.BELFRY_MAX_NOTIFICATION_LENGTH), {"type": "string"}
)

ENTITY = Object(
    "Entity",
    {"type": _NAME, "id": inputs.ID, "title": inputs.text(MAX_TITLE_LENGTH), "url": inputs.LINK},
    required=("type", "id"),
)
RETRACTION = Object(
    "Retraction",
    {
        "entity": ENTITY,
        "cancel_key": inputs.text(MAX_KEY_LENGTH, blank=False).explained("Give this or entity."),
        "type": _NAME,
        "actor": inputs.ID,
        "recipients": inputs.ids(MAX_RETRACTED_FOR).explained("Takes it back only from these users."),
    },
)
SEND = Object(
    "NewSend",
    {
        "type": _NAME.explained("One of GET /types."),
        "actor": inputs.ID,
        "entity": ENTITY,
        "message": _MESSAGE.explained("Required for system. For other types it replaces the wording."),
        **{name: field.input for name, field in PASSED_ON.items()},
        "urgent": inputs.FLAG.explained("It then passes quiet hours and a pause."),
        "send_at": inputs.TIME,
        "expires_at": inputs.TIME.explained("It is retracted then, and what it said is removed."),
        "email": ENVELOPE,
        "dedupe_key": inputs.text(MAX_KEY_LENGTH),
        "cancel_key": inputs.text(MAX_KEY_LENGTH).explained("What a later retraction can name."),
        "dry_run": inputs.FLAG.explained("Answers what would happen, and stores nothing."),
        "recipients": RECIPIENTS.explained(
            "Ids, users to store, or addresses. Give exactly one of recipients, room and everyone."
        ),
        "room": inputs.ROOM.explained("Its members. Unless it is public, the send is also `within` it."),
        "outlives_access": inputs.FLAG.explained("Those who lose access to `room` keep the notification."),
        "everyone": inputs.FLAG,
        "except": inputs.ids(MAX_LEFT_OUT).explained("Users to leave out of the audience."),
    },
    required=("type",),
)


class Draft(NamedTuple):
    """A send that has been checked, and is not stored yet."""

    content: Json  # Its keys are the names of Content's columns.
    recipients: list[str]
    everyone: bool
    left_out: list[str] | None  # Only a send to a room or to everyone has it.
    dedupe_key: str
    send_at: datetime | None
    dry_run: bool
    outlives_access: bool
    users: Mapping[str, Json]  # These fields of its recipients are stored with it, by id.
    addresses: Mapping[str, Json]  # It has the recipients that are no users, by the ids that stand for them.
    email: Json
    excepted: Sequence[str] = ()  # This is its `except`, whatever its audience.
    schedule: str | None = None
    by_zone: bool = False  # Its `recipients` stand for its room, or for everyone.

    @property
    def type(self) -> str:
        return self.content["type"]

    @property
    def room(self) -> str:
        return self.content["room"]

    @property
    def rooms(self) -> dict[str, str]:
        """Returns the rooms that it names, by field."""
        return {name: self.content[name] for name in ("room", "within") if self.content[name]}


def parse_send(fields: Any, *, path: str = "") -> Draft:
    """Raises Invalid, naming the field under `path`. Whether its type and room exist is checked later."""
    return inputs.checked(_send, fields, path=path)


def parse_retraction(fields: Any) -> Json:
    found = inputs.checked(RETRACTION.clean, fields)
    if ("entity" in found) == ("cancel_key" in found):
        raise Invalid.field("entity", "Give exactly one of entity and cancel_key.")
    return found


def fingerprint(content: Content, dedupe_key: str) -> UUID:
    """Returns a key that duplicates share. It is stored, so a change to it needs a migration."""
    apart = {"tenant": content.tenant, "within": content.within}
    if dedupe_key:
        return _digest(dedupe_key, **apart)
    words = "" if content.type in catalog.SAID_ONCE else _words(content)
    about = content.type, content.actor_id, content.entity_type, content.entity_id, words
    enclosures = str(content.enclosures or "")
    expires = "yes" if content.expires_at else ""  # It must not take away one that was sent to stay.
    return _digest(*about, **apart, cancel_key=content.cancel_key, enclosures=enclosures, expires=expires)


def says_the_same(first: Content, second: Content) -> bool:
    """Returns whether a reader could not tell the two apart."""
    names = ("type", "actor_id", "entity_type", "entity_id", "image_url")
    alike = all(getattr(first, name) == getattr(second, name) for name in names)
    return alike and _words(first) == _words(second)


def group_key(
    notification_type: catalog.Type,
    entity_type: str,
    entity_id: str | None,
    tenant: str | None = None,
    within: str | None = None,
) -> UUID | None:
    """A follow is about its reader, so it needs no entity."""
    if notification_type.grouped and (entity_id or notification_type.key == catalog.FOLLOW):
        return _digest(notification_type.key, entity_type, entity_id, tenant=tenant, within=within)
    return None


def batch_key(notification_type: catalog.Type, content: Content) -> UUID | None:
    """A batch has one envelope, so a send with attachments or copies joins none.

    A send that gives the type's key no value is batched by its entity.
    """
    if not notification_type.batch_window or notification_type.required or content.enclosures:
        return None
    if key := wording.key_from(notification_type.batch_key, content):
        return _digest(notification_type.key, key, tenant=content.tenant)
    about = notification_type.key, content.entity_type, content.entity_id
    return _digest(*about, tenant=content.tenant, within=content.within)


def throttle_key(notification_type: catalog.Type, content: Content) -> str:
    """Returns the name under which it is counted. Sends that give the key no value are counted together."""
    if key := wording.key_from((notification_type.throttle or {}).get("key", ""), content):
        digest = _digest(notification_type.key, key).hex
        return f"{notification_type.key[: MAX_TYPE_LENGTH - len(digest) - 1]}:{digest}"
    return notification_type.key


def _words(content: Content) -> str:
    """Keys are sorted, because their order means nothing and PostgreSQL does not keep it."""
    texts = content.message, content.title, content.entity_title, content.entity_url
    parts = [*texts, content.data, content.actions, *filter(None, [content.push_data])]
    return json.dumps(json.loads(jsontext.dumps(parts)), sort_keys=True)


def _digest(*parts: str | None, **optional: str | None) -> UUID:
    """Digests are stored, so an optional part that is unset must leave them as they were without it."""
    given = [(name, value) for name, value in optional.items() if value]
    return UUID(bytes=hashlib.sha256(jsontext.dumps([*parts, *given])).digest()[:16])


def _send(value: Any) -> Draft:
    fields = SEND.clean(value)
    audiences = [name for name in AUDIENCES if fields.get(name, False) is not False]
    if len(audiences) != 1:
        name = audiences[-1] if audiences else AUDIENCES[0]
        raise FieldError(name, "Give exactly one of recipients, room and everyone.")
    if fields.get("everyone") and "tenant" in fields:
        raise FieldError(
            "everyone", "This would reach the users of every tenant. Send to the workspace's `room` instead."
        )
    if fields.get("outlives_access") and "within" in fields:
        raise FieldError("outlives_access", "Give either this or within.")
    if fields["type"] == catalog.SYSTEM and not fields.get("message", "").strip():
        raise FieldError("message", "A system notification needs a message.")
    if "expires_at" in fields and "send_at" in fields and fields["expires_at"] <= fields["send_at"]:
        raise FieldError("expires_at", "Give a time after send_at.")
    entity, left_out, email = fields.get("entity", {}), fields.get("except"), fields.get("email", {})
    recipients, users, addresses = fields.get("recipients") or Recipients([])
    if left_out and "recipients" in fields:
        recipients, left_out = sorted(set(recipients).difference(left_out)), None
    if addresses:
        _check_for_addresses(fields)
    for name in ("cc", "bcc") if email else ():
        if email.get(name) and ("recipients" not in fields or len(recipients) > 1):
            raise FieldError(f"email.{name}", "Copies need a send to a single recipient.")
    return Draft(
        content={
            "type": fields["type"],
            "actor_id": fields.get("actor"),
            "entity_type": entity.get("type", ""),
            "entity_id": entity.get("id"),
            "entity_title": entity.get("title", ""),
            "entity_url": entity.get("url", ""),
            "message": fields.get("message", ""),
            "room": fields.get("room", ""),
            "urgent": fields.get("urgent", False),
            "cancel_key": fields.get("cancel_key") or None,
            "expires_at": fields.get("expires_at"),
            "enclosures": enclosures_of(email) if email else None,
            **{name: fields.get(name, field.unset) for name, field in PASSED_ON.items()},
        },
        recipients=recipients,
        left_out=left_out or None,
        excepted=fields.get("except") or (),
        everyone=fields.get("everyone", False),
        dedupe_key=fields.get("dedupe_key", ""),
        send_at=fields.get("send_at"),
        dry_run=fields.get("dry_run", False),
        outlives_access=fields.get("outlives_access", False),
        users=users,
        addresses=addresses,
        email=email,
    )


def _check_for_addresses(fields: Json) -> None:
    if "within" in fields:
        raise FieldError("within", "An address is in no room. Send to it without this.")
    if not all("url" in action for action in fields.get("actions", ())):
        raise FieldError("actions", "Only a user can make a choice. For an address, give each action a url.")
