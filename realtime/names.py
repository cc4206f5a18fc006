"""The names of rooms and events."""

import re

from core.ids import MAX_ID_LENGTH, is_id

MAX_KIND_LENGTH = 32
MAX_ROOM_LENGTH = MAX_KIND_LENGTH + 1 + MAX_ID_LENGTH
MAX_EVENT_LENGTH = 100

USER, CHAT, ADMIN = "user", "chat", "admin"
RESERVED_KINDS = frozenset({USER, CHAT, ADMIN})

# This starts the key of a room of another protocol. It is no room's name, so Belfry's own cannot reach it.
FOREIGN = "~"

GUEST = ""  # This stands for a guest where a user's id is asked for. No user has it.

KIND_RULE = f"The kind is up to {MAX_KIND_LENGTH} of a-z, 0-9 and _, and starts with a letter."
ROOM_RULE = f"A room is kind:id. {KIND_RULE} The id is 1 to {MAX_ID_LENGTH} characters, without '/'."
ROOM_SCHEMA = {"type": "string", "maxLength": MAX_ROOM_LENGTH, "pattern": "^[a-z][a-z0-9_]*:[^/]+$"}

_KIND = re.compile(rf"[a-z][a-z0-9_]{{0,{MAX_KIND_LENGTH - 1}}}")
# Whole families are kept, so that the protocol can grow without taking a name that a caller uses.
_PROTOCOL_EVENT = re.compile(
    r"ack|auth|connected|error|noop|ok|ping|pong|presence|typing|(un)?subscribe:room"
    r"|(message|notification)(:.*)?|(backpressure|chat|notifications|room):.*"
)


def clean_room(value: object) -> str:
    if not (isinstance(value, str) and is_room(value)):
        raise ValueError(ROOM_RULE)
    return value


def is_room(value: object) -> bool:
    return isinstance(value, str) and is_kind(kind_of(value)) and is_id(id_of(value))


def is_kind(value: str) -> bool:
    return _KIND.fullmatch(value) is not None


def kind_key(kind: str) -> str:
    """Returns the key of the row that defines a kind. It has no id, so it is no room's name."""
    return f"{kind}:"


def kind_of(room: str) -> str:
    return room.partition(":")[0]


def id_of(room: str) -> str:
    return room.partition(":")[2]


def user_room(user_id: str) -> str:
    return f"{USER}:{user_id}"


def is_protocol_event(name: str) -> bool:
    return _PROTOCOL_EVENT.fullmatch(name) is not None
