"""What a client keeps of a channel in order to resume it. It has two sealed parts.

The position is the same for all subscribers, so that an event's frames are encoded once. The ticket is
the client's own: it says where its subscription began, and which sockets it has had.
"""

import functools
import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings
from django.utils.crypto import salted_hmac

from pusher_protocol.signatures import matches

_SOCKETS_REMEMBERED = 10
MAX_LENGTH = 1000


class Resumed(NamedTuple):
    seq: int
    socket_ids: tuple[str, ...]


def position(epoch: str, room: str, seq: int) -> str:
    return _sealed(str(seq), "position", epoch, room)


def ticket(epoch: str, room: str, owner: str, start: int, socket_ids: Sequence[str]) -> str:
    return _sealed(",".join([str(start), *socket_ids[-_SOCKETS_REMEMBERED:]]), "ticket", epoch, room, owner)


def read(cursor: object, epoch: str, room: str, owner: str) -> Resumed | None:
    """Returns None unless both parts were given out for this room and owner, in this history of events."""
    if not (isinstance(cursor, str) and len(cursor) <= MAX_LENGTH):
        return None
    its_ticket, _, its_position = cursor.partition("/")
    began = _opened(its_ticket, "ticket", epoch, room, owner)
    seq = _opened(its_position, "position", epoch, room)
    if began is None or seq is None:
        return None
    start, *socket_ids = began.split(",")
    return Resumed(int(seq), tuple(socket_ids)) if int(seq) >= int(start) else None


def _sealed(text: str, *context: str) -> str:
    said = "\0".join((*context, text)).encode()
    return f"{text}-{hashlib.blake2b(said, key=_key(settings.SECRET_KEY), digest_size=12).hexdigest()}"


def _opened(sealed: str, *context: str) -> str | None:
    text = sealed.rpartition("-")[0]
    return text if sealed.isascii() and matches(sealed, _sealed(text, *context)) else None


@functools.cache
def _key(secret: str) -> bytes:
    return salted_hmac("pusher_protocol.cursors", "", secret=secret, algorithm="sha256").digest()
