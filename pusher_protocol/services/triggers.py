"""Events from an app's backend: how they are checked, and how they are stored."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone

from core.errors import Invalid, TooLarge
from pusher_protocol import frames, names
from pusher_protocol.models import App, CachedEvent
from pusher_protocol.services import storing
from pusher_protocol.services.console import Line
from pusher_protocol.services.occupancy import clean_info
from realtime.events.log import NewEvent
from realtime.names import MAX_EVENT_LENGTH

MAX_CHANNELS = 100
MAX_BATCH = 100
CACHED_FOR = timedelta(minutes=30)


class Trigger(NamedTuple):
    app: App
    name: str
    data: str
    channels: Sequence[str]
    socket_id: str = ""  # This socket is left out.
    info: frozenset[str] = frozenset()


def read(app: App, given: object, place: str = "") -> Trigger:
    """Checks one event. It ignores fields that it does not know, as Pusher does."""
    if not isinstance(given, dict):
        raise Invalid.field(place.rstrip(".") or "body", "Send a JSON object.")
    name, data = names.clean_event(given.get("name"), f"{place}name"), given.get("data")
    if not isinstance(data, str):
        raise Invalid.field(f"{place}data", "Send a string, which usually holds JSON.")
    check_size(app, data, f"{place}data")
    socket_id = given.get("socket_id")
    return Trigger(
        app,
        name,
        data,
        _channels_in(given.get("channel"), given.get("channels"), place),
        "" if socket_id in (None, "") else names.clean_socket_id(socket_id, f"{place}socket_id"),
        clean_info(given.get("info"), f"{place}info"),
    )


def read_batch(app: App, given: object) -> list[Trigger]:
    batch = given.get("batch") if isinstance(given, dict) else None
    if not isinstance(batch, list) or len(batch) > MAX_BATCH:
        raise Invalid.field("batch", f"Send a list of up to {MAX_BATCH} events.")
    triggers = [read(app, event, f"batch.{index}.") for index, event in enumerate(batch)]
    if any(len(trigger.channels) > 1 for trigger in triggers):
        raise Invalid.field("batch", "Each event of a batch has one channel.")
    return triggers


def check_size(app: App, data: str, field: str) -> None:
    if len(data.encode()) > app.max_event_bytes:
        problem = f"At most {app.max_event_bytes} bytes, which is this app's max_event_bytes."
        raise TooLarge(f"{field}: {problem}", fields={field: [problem]})


def publish_lists(lists: Sequence[Sequence[Trigger]]) -> list[None]:
    """Stores the triggers of many calls, in the caller's transaction."""
    sent = [(trigger, channel) for triggers in lists for trigger in triggers for channel in trigger.channels]
    events = [
        NewEvent(
            names.room_of(trigger.app.namespace, channel),
            trigger.name[:MAX_EVENT_LENGTH],
            {"name": trigger.name, "data": trigger.data, "except": trigger.socket_id},
        )
        for trigger, channel in sent
    ]
    lines = [
        Line("API event", trigger.socket_id, channel, trigger.name, trigger.data).as_event(trigger.app)
        for trigger, channel in sent
        if trigger.app.has_open_console
    ]
    seqs = storing.append(events + lines)
    cached = {
        event.room: CachedEvent(
            room=event.room,
            seq=seq,
            frame=frames.event(trigger.name, channel, trigger.data).decode(),
            expires_at=timezone.now() + CACHED_FOR,
        )
        for (trigger, channel), event, seq in zip(sent, events, seqs, strict=False)
        if names.is_cache(channel)
    }
    if cached:
        CachedEvent.objects.bulk_create(
            cached.values(),
            update_conflicts=True,
            unique_fields=["room"],
            update_fields=["seq", "frame", "expires_at"],
        )
    return [None] * len(lists)


def _channels_in(one: object, many: object, place: str) -> list[str]:
    if (one is None) == (many is None):
        raise Invalid.field(f"{place}channels", "Give either `channel` or `channels`.")
    if many is None:
        return [names.clean_channel(one, f"{place}channel")]
    if not isinstance(many, list) or not 0 < len(many) <= MAX_CHANNELS:
        raise Invalid.field(f"{place}channels", f"Send a list of 1 to {MAX_CHANNELS} channels.")
    channels = list(dict.fromkeys(names.clean_channel(channel, f"{place}channels") for channel in many))
    if len(channels) > 1 and any(map(names.is_encrypted, channels)):
        raise Invalid.field(f"{place}channels", "An encrypted channel has its own key, so trigger it alone.")
    return channels
