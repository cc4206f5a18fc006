"""What a Pusher client may send. Each function raises a Problem for anything else."""

from typing import Any, NamedTuple

from core.errors import Invalid, Problem, TooLarge
from core.text import jsontext
from core.text.jsontext import Json, dumps
from pusher_protocol import names
from pusher_protocol.gateway.connection import Member

MAX_INFO_BYTES = 4096
MAX_WATCHLIST = 100


class Frame(NamedTuple):
    event: str
    channel: object
    data: Any

    def fields(self) -> Json:
        """Returns the data as an object. Some clients send it as a string, and some leave it out."""
        if self.data is None or self.data == "":
            return {}
        return self.data if isinstance(self.data, dict) else object_in(self.data, "data")

    def text(self) -> str:
        """Returns the data as the string in which it is passed on."""
        if isinstance(self.data, str):
            return self.data
        return "{}" if self.data is None else dumps(self.data).decode()


def parse(text: str | None) -> Frame:
    frame = object_in(text, "frame")
    event = frame.get("event")
    if not (isinstance(event, str) and 0 < len(event) <= names.MAX_EVENT_LENGTH):
        raise Invalid.field("event", f"Name the event, in up to {names.MAX_EVENT_LENGTH} characters.")
    return Frame(event, frame.get("channel"), frame.get("data"))


def object_in(text: object, field: str) -> Json:
    if isinstance(text, str) and isinstance(value := jsontext.loads(text), dict):
        return value
    raise Invalid.field(field, "Send a JSON object, as text.")


def signed_text(fields: Json, name: str) -> str:
    """Returns a field exactly as it came, since that is what was signed."""
    if not isinstance(text := fields.get(name), str | None):
        raise Invalid.field(name, "Send the string that was signed.")
    return text or ""


def member_in(channel_data: str) -> Member:
    return _member(object_in(channel_data, "channel_data"), "user_id")


def user_named_in(channel_data: str) -> Member | None:
    """A private channel's `channel_data` is optional, and may hold anything."""
    try:
        return member_in(channel_data) if channel_data else None
    except Problem:
        return None


def user_in(user_data: str) -> tuple[Member, list[str]]:
    """Returns who signs in, and their watchlist."""
    given = object_in(user_data, "user_data")
    if not isinstance(watchlist := given.get("watchlist") or [], list):
        raise Invalid.field("watchlist", "Send a list of users' ids.")
    # One more than the limit shows that the list has to be cut.
    user_ids = [names.clean_user_id(user_id, "watchlist") for user_id in watchlist[: MAX_WATCHLIST + 1]]
    return _member(given, "id"), user_ids


def _member(given: Json, id_field: str) -> Member:
    if len(info := dumps(given.get("user_info"))) > MAX_INFO_BYTES:
        raise TooLarge(f"user_info: At most {MAX_INFO_BYTES} bytes, as JSON.")
    return Member(names.clean_user_id(given.get(id_field), id_field), info.decode())
