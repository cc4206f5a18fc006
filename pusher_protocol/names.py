"""The names of channels, events and users, and the rooms that stand for channels."""

import hashlib
import re
import secrets

from core.errors import Invalid
from core.text.jsontext import is_storable
from realtime.names import FOREIGN

MAX_CHANNEL_LENGTH = 200
MAX_EVENT_LENGTH = 200
MAX_USER_ID_LENGTH = 128
KEY_PATTERN = r"[-A-Za-z0-9_.]{1,128}"

TO_USER = "#server-to-user-"
# No client or call can name these two.
CONSOLE = "#console"
SIGNED_IN = "#signed-in-"

_CHANNEL = re.compile(rf"[-A-Za-z0-9_=@,.;]{{1,{MAX_CHANNEL_LENGTH}}}")
_CACHE = re.compile(r"(private-encrypted-|private-|presence-)?cache-")
_SOCKET_ID = re.compile(r"[0-9]{1,20}\.[0-9]{1,20}")
_LONGEST_KEPT_WHOLE = 120  # A longer channel would not fit into a room's key.


def clean_channel(value: object, field: str = "channel") -> str:
    if isinstance(value, str) and (
        _CHANNEL.fullmatch(value) or (value.startswith(TO_USER) and _is_user_id(value.removeprefix(TO_USER)))
    ):
        return value
    raise Invalid.field(field, f"A channel's name is 1 to {MAX_CHANNEL_LENGTH} letters, digits and _-=@,.;")


def clean_event(value: object, field: str) -> str:
    if not (isinstance(value, str) and 0 < len(value) <= MAX_EVENT_LENGTH and is_storable(value)):
        raise Invalid.field(field, f"Name the event, in up to {MAX_EVENT_LENGTH} characters.")
    if value.startswith(("pusher:", "pusher_internal:")) or value == "belfry:reset":
        raise Invalid.field(
            field, "This name belongs to the protocol. Choose another.", code="reserved_event"
        )
    return value


def clean_user_id(value: object, field: str) -> str:
    """Returns the id as text, so that 7 and "7" are one user."""
    value = str(value) if type(value) is int else value
    if not (isinstance(value, str) and _is_user_id(value)):
        problem = f"A user's id is a string or an integer, of 1 to {MAX_USER_ID_LENGTH} characters."
        raise Invalid.field(field, problem)
    return value


def clean_socket_id(value: object, field: str) -> str:
    if not (isinstance(value, str) and _SOCKET_ID.fullmatch(value)):
        raise Invalid.field(field, "A socket's id is digits, a dot and digits.")
    return value


def new_socket_id() -> str:
    """Signatures are tied to nothing else, so it has too many digits ever to come up again."""
    return f"{secrets.randbelow(10**15)}.{secrets.randbelow(10**15)}"


def is_presence(channel: str) -> bool:
    return channel.startswith("presence-")


def is_signed(channel: str) -> bool:
    return channel.startswith(("private-", "presence-"))


def is_encrypted(channel: str) -> bool:
    return channel.startswith("private-encrypted-")


def is_cache(channel: str) -> bool:
    return _CACHE.match(channel) is not None


def is_listed(channel: str) -> bool:
    """The channels of single users are in no list and no webhook."""
    return not channel.startswith("#")


def root_of(namespace: str) -> str:
    """Returns the key of the row that gives its version to each of an app's rooms, as a room kind does."""
    return f"{FOREIGN}{namespace}:"


def room_of(namespace: str, channel: str) -> str:
    if len(channel) > _LONGEST_KEPT_WHOLE:
        channel = f"{channel[:100]}#{hashlib.blake2b(channel.encode(), digest_size=16).hexdigest()}"
    return root_of(namespace) + channel


def _is_user_id(value: str) -> bool:
    return 0 < len(value) <= MAX_USER_ID_LENGTH and is_storable(value)
