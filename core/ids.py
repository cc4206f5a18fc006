"""The caller's ids, and our own."""

import itertools
import os
import time
import uuid
from collections.abc import Iterator
from datetime import datetime

from core.text.jsontext import is_storable

MAX_ID_LENGTH = 128
ID_RULE = f"An id is a string or an integer, of 1 to {MAX_ID_LENGTH} characters, without '/'."
ID_SCHEMA = {"type": "string", "minLength": 1, "maxLength": MAX_ID_LENGTH, "pattern": "^[^/]+$"}


def clean_id(value: object) -> str:
    """Checks a caller's id for a user or an entity, and raises ValueError for a bad one."""
    if type(value) is int:
        value = str(value)
    if not (isinstance(value, str) and is_id(value)):
        raise ValueError(ID_RULE)
    return value


def is_id(text: str) -> bool:
    return 0 < len(text) <= MAX_ID_LENGTH and "/" not in text and is_storable(text)


def new_id() -> uuid.UUID:
    """Returns a version 7 UUID. It starts with the time, so new rows land together at the end of an index."""
    milliseconds = time.time_ns() // 1_000_000
    random = int.from_bytes(os.urandom(10))
    return uuid.UUID(int=milliseconds << 80 | 7 << 76 | (random >> 68) << 64 | 2 << 62 | random & (2**62 - 1))


def rising_ids() -> Iterator[uuid.UUID]:
    """Makes ids for many rows at once.

    Each is the one before plus 1, so none of them may serve as a secret.
    """
    first = new_id().int & ~(1 << 61)  # The cleared bit leaves space to count.
    return (uuid.UUID(int=number) for number in itertools.count(first))


def rising_ids_as_text() -> Iterator[str]:
    """Yields such ids as text, which is several times as quick to make and to encode."""
    first = str(next(rising_ids()))
    start = int(first[-12:], 16) >> 1  # This leaves room to count.
    return map(f"{first[:-12]}%012x".__mod__, itertools.count(start))


def first_id_at(moment: datetime) -> uuid.UUID:
    """Returns an id that is lower than any made from that moment on."""
    return uuid.UUID(int=max(0, int(moment.timestamp() * 1000)) << 80)


def new_text_id() -> str:
    return str(new_id())
