"""What a client may send."""

import re
from typing import Any, NamedTuple

from core.api.fields import MAX_SEQ, Shape
from core.errors import Invalid, Problem
from core.text import jsontext
from core.text.jsontext import Json
from realtime.events.replay import MAX_LAST
from realtime.names import MAX_EVENT_LENGTH, clean_room

PONGS = (b'{"event":"pong"}', b'{"event":"pong","data":{}}')

_MAX_ID_LENGTH = 128
_ACK = re.compile(rb'\{"event":"ack","data":\{"room":"([\w:.@-]{1,200})","seq":(0|[1-9]\d{0,14})\}\}')


class Command(NamedTuple):
    event: str
    data: Json
    reply_to: Json  # This is {"id": …} if the client wants an answer.
    problem: Problem | None = None
    size: int = 0  # This is the size of its frame, in characters.


class FrameData(Shape):
    """Ignores unknown fields, so that a newer client can still talk to this server."""

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value({name: data[name] for name in self.fields if name in data})


def parse(text: str | None) -> Command:
    """Parses a frame, and never raises.

    A bad frame keeps its `id` where it has one, so that its error can be matched to it.
    """
    reply_to: Json = {}
    try:
        if text is None:
            raise Invalid("Send text frames, each one JSON object.", code="binary_frame")
        frame = jsontext.parse(text)
        if not isinstance(frame, dict):
            raise Invalid('A frame is an object: {"event", "data"}.', code="invalid_frame")
        if (reply_id := frame.get("id")) is not None:
            if type(reply_id) not in (str, int) or len(str(reply_id)) > _MAX_ID_LENGTH:
                raise Invalid.field(
                    "id", f"Use an integer, or a string of up to {_MAX_ID_LENGTH} characters."
                )
            jsontext.check(reply_id, ("id",))
            reply_to = {"id": reply_id}
        jsontext.check(frame)
        event, data = frame.get("event"), frame.get("data")
        if not isinstance(event, str) or not 0 < len(event) <= MAX_EVENT_LENGTH:
            raise Invalid.field("event", "Name the command.", code="invalid_frame")
        if data is not None and not isinstance(data, dict):
            raise Invalid.field("data", "Send a JSON object.", code="invalid_frame")
    except Problem as problem:
        return Command("", {}, reply_to, problem)
    return Command(event, data or {}, reply_to, size=len(text))


def plain_ack(data: bytes) -> tuple[str, int] | None:
    """Returns the room and the seq of a simple ack. None means only that `parse` has to look at the frame."""
    found = _ACK.fullmatch(data)
    return found and (found[1].decode(), int(found[2]))


def room_in(data: Json) -> str:
    try:
        return clean_room(data.get("room"))
    except ValueError as error:
        raise Invalid.field("room", str(error)) from None


def seq_in(data: Json, name: str) -> int:
    seq = data.get(name)
    if type(seq) is not int or not 0 <= seq <= MAX_SEQ:
        raise Invalid.field(name, "A seq is a whole number, 0 or more.")
    return seq


def last_in(data: Json) -> int | None:
    last = data.get("last")
    if last is not None and (type(last) is not int or not 0 <= last <= MAX_LAST):
        raise Invalid.field("last", f"Use a whole number from 0 to {MAX_LAST}.")
    return last
