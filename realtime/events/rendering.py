"""Turns stored events into frames."""

from collections import defaultdict
from collections.abc import Sequence

import orjson

from core.text.jsontext import Json, dumps
from realtime import registry
from realtime.events.frames import Item, TailoredFrame, stored_frame
from realtime.registry import Appended, PerReader


def render(events: Sequence[Appended]) -> list[Item]:
    """Returns one item for each event, in order. Each renderer is called once."""
    shown: dict[int, Json | None] = {}
    by_source: defaultdict[str, list[int]] = defaultdict(list)
    for index, event in enumerate(events):
        if event.shown is not None:
            shown[index] = event.shown()
        elif event.source:
            by_source[event.source].append(index)
    for source, indexes in by_source.items():
        stored = [
            registry.StoredEvent(event.room, event.seq, event.name, orjson.loads(event.data))
            for event in map(events.__getitem__, indexes)
        ]
        shown.update(zip(indexes, registry.renderers[source](stored), strict=True))

    items = []
    for index, event in enumerate(events):
        if index not in shown:
            frame = stored_frame(event.name, event.room, event.seq, event.data.encode(), event.origin)
        elif type(data := shown[index]) is PerReader:
            frame = _tailored(event, data)
        else:
            frame = _frame(event, data)
        items.append(Item(event.room, event.seq, event.version, frame))
    return items


def _frame(event: Appended, data: Json | None) -> bytes:
    if data is None:
        return stored_frame("noop", event.room, event.seq, b"{}")
    return stored_frame(event.name, event.room, event.seq, dumps(data), event.origin)


def _tailored(event: Appended, data: PerReader) -> TailoredFrame:
    frame = TailoredFrame(_frame(event, dict(data)))
    frame.readers, frame.make = data.readers, lambda user_id: _frame(event, data.view(user_id))
    return frame
