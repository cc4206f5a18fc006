"""Frames, encoded once however many sockets get them."""

import struct
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from core.text.jsontext import Json, dumps


class Item(NamedTuple):
    """This is what a hub is told about a room."""

    room: str
    seq: int  # This is 0 for an ephemeral event.
    version: int  # This is the room's access version when it happened.
    frame: bytes | None  # None says only that the room has reached this seq and version.
    except_users: Sequence[str] = ()


class TailoredFrame(bytes):
    """This is a stored event's usual frame, of which `readers` get their own. It never leaves its process."""

    readers: Collection[str]
    make: Callable[[str], bytes]


def for_reader(usual: bytes, user_id: str) -> bytes:
    """Whatever gives a user a stored event of a chat must pass its frame through this."""
    if type(usual) is not TailoredFrame:
        return usual
    return usual.make(user_id) if user_id in usual.readers else bytes(usual)


def frame(event: str, data: Json, **fields: object) -> bytes:
    return dumps({"event": event, **fields, "data": data})


def stored_frame(event: str, room: str, seq: int, data: bytes, origin: str = "") -> bytes:
    named = b'"origin":%b,' % dumps(origin) if origin else b""
    return b'{"event":%b,"room":%b,"seq":%d,%b"data":%b}' % (dumps(event), dumps(room), seq, named, data)


def ephemeral_frame(event: str, room: str, data: Json, origin: str = "") -> bytes:
    return frame(event, data, room=room, origin=origin) if origin else frame(event, data, room=room)


def opening(event: str) -> bytes:
    """Returns what every frame of this event starts with."""
    return b'{"event":%b,' % dumps(event)


def room_notice(event: str, room: str, **data: object) -> bytes:
    return frame(event, {"room": room, **data}, room=room)


def access_lost(room: str) -> bytes:
    return room_notice("room:unsubscribed", room, reason="access_lost")


def on_the_wire(payload: bytes) -> bytes:
    """Returns a whole, unmasked WebSocket text frame (RFC 6455, section 5.2)."""
    size = len(payload)
    if size < 126:
        return struct.pack("!BB", 0x81, size) + payload
    if size < 2**16:
        return struct.pack("!BBH", 0x81, 126, size) + payload
    return struct.pack("!BBQ", 0x81, 127, size) + payload
