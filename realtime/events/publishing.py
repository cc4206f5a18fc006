"""Tells the hubs: a shared room's on its group, and a user's on the servers that hold their sockets."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TypeVar

from core.db.batches import batched
from core.text.jsontext import Json
from realtime.events import layer
from realtime.events.frames import Item, TailoredFrame, ephemeral_frame
from realtime.events.rendering import render
from realtime.leases import leases
from realtime.names import USER, id_of, kind_of, user_room
from realtime.registry import Appended, Head

_ITEMS_PER_MESSAGE = 250
# A message costs far more than a small item in it. So news of this many shared rooms goes to all servers in
# one message, and each hub passes over the rooms that it does not serve.
_ROOMS_TOLD_TOGETHER = 3
_SMALL_FRAME_BYTES = 2048

T = TypeVar("T")
Routes = Mapping[str, Sequence[str]]


def to_room(head: Head, event: str, data: Json, *, except_users: Collection[str] = ()) -> None:
    """Publishes an ephemeral event.

    Pass a head that was read just now, so that a removed member does not get it.
    """
    to_rooms([ephemeral(head, event, data, except_users)])


def ephemeral(
    head: Head, event: str, data: Json, except_users: Collection[str] = (), origin: str = ""
) -> Item:
    return Item(
        head.room, 0, head.version, ephemeral_frame(event, head.room, data, origin), list(except_users)
    )


def to_rooms(items: Sequence[Item]) -> None:
    _send(items, _routes(item.room for item in items))


def to_users(frames: Iterable[tuple[str, bytes]]) -> None:
    """Publishes ephemeral frames, each with the id of the user whose sockets get it."""
    to_rooms([Item(user_room(user_id), 0, 0, payload) for user_id, payload in frames])


def publish_stored(events: Sequence[Appended]) -> None:
    due = min((event.due for event in events if event.due), default=0)
    publish([(event.room, event) for event in events], _render_for_hubs, due=due)


def publish(
    events: Sequence[tuple[str, T]], make_items: Callable[[list[T]], list[Item]], *, due: float
) -> None:
    """Publishes committed events, each with its room.

    Those of a user without a socket are not even rendered.
    """
    routes = _routes(room for room, _ in events)
    # This goes batch by batch, so that the first sockets are served while the rest is rendered.
    for batch in batched((event for room, event in events if room in routes), _ITEMS_PER_MESSAGE):
        _send(make_items(batch), routes, due=due)


def publish_heads(heads: Sequence[Head]) -> None:
    to_rooms([Item(head.room, head.seq, head.version, frame=None) for head in heads])


def publish_family_change() -> None:
    """Makes each hub check all its shared rooms now. It is for a change to more rooms than can be named."""
    layer.send(layer.ALL_SERVERS, {"type": "check"})


def _render_for_hubs(events: Sequence[Appended]) -> list[Item]:
    """A hub hears only the seq of an event that differs between readers, and reads the event for itself."""
    return [
        item._replace(frame=None) if type(item.frame) is TailoredFrame else item for item in render(events)
    ]


def _routes(rooms: Iterable[str]) -> Routes:
    """Returns the groups for each room. A user without a socket is left out."""
    routes, user_ids = {}, []
    for room in set(rooms):
        if kind_of(room) == USER:
            user_ids.append(id_of(room))
        else:
            routes[room] = [layer.room_group(room)]
    for user_id, servers in leases().servers_of(user_ids).items():
        routes[user_room(user_id)] = [layer.server_group(server) for server in servers]
    return routes


def _send(items: Iterable[Item], routes: Routes, *, due: float = 0) -> None:
    by_group: defaultdict[str, list[Item]] = defaultdict(list)
    for item in items:
        for group in routes.get(item.room, ()):
            by_group[group].append(item)
    if len(rooms := [group for group in by_group if layer.is_room_group(group)]) >= _ROOMS_TOLD_TOGETHER:
        for group in rooms:
            if all(len(item.frame or b"") <= _SMALL_FRAME_BYTES for item in by_group[group]):
                by_group[layer.ALL_SERVERS] += by_group.pop(group)
    for group, waiting in by_group.items():
        for batch in batched(waiting, _ITEMS_PER_MESSAGE):
            layer.send(group, {"type": "items", "items": batch, "due": due})
