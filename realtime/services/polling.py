"""The socket's stream for a client that cannot keep one open."""

from collections.abc import Mapping

import orjson
from django.conf import settings

from accounts.auth.credentials import Credential
from accounts.models import User
from core.text.jsontext import Json
from realtime import registry
from realtime.events import epoch, replay
from realtime.events.frames import for_reader, room_notice
from realtime.names import user_room
from realtime.services import viewers
from realtime.services.access import visible_rooms
from realtime.services.joining import Asking, join


def sync(
    *,
    user: User | None,
    credential: Credential,
    cursors: Mapping[str, int | None],
    last: Mapping[str, int],
    client_epoch: str | None,
    acks: Mapping[str, int | None],
) -> Json:
    """Answers a poll. For a guest, `user` is None."""
    # After a restore the same numbers stand for other events, which this client has not seen.
    if user and acks and (not client_epoch or client_epoch == epoch.current()):
        _acknowledge(user, acks)
    joined = join(Asking(credential, cursors, client_epoch))
    starts = replay.starts_of_last({joined.heads[room]: last[room] for room in last if room in joined.heads})
    positions = joined.cursors | {
        room: min(seq, joined.cursors.get(room, seq)) for room, seq in starts.items()
    }
    # Nothing beyond these heads is read, and access held when they were.
    spans = {room: (seq, joined.heads[room].seq) for room, seq in positions.items()}
    items, gone = replay.read_oldest_first(spans, limit=settings.BELFRY_SYNC_EVENTS)

    frames = [room_notice("room:reset", room, seq=joined.heads[room].seq) for room in joined.reset + gone]
    watched = viewers.frames_for_poll(
        credential.user_id, [head.room for head in joined.heads.values() if head.viewers]
    )
    frames += joined.frames + watched
    frames += [for_reader(item.frame, credential.user_id) for item in items if item.frame]
    missed = sum(until - after for room, (after, until) in spans.items() if room not in gone)
    return {
        **joined.fields,
        **({"starts": starts} if last else {}),
        "user_id": user and user.id,
        "events": [orjson.loads(frame) for frame in frames],
        "rooms": {room: head.seq for room, head in joined.heads.items()},
        "refused": joined.refused,
        "epoch": joined.epoch,
        "has_more": len(items) < missed,
    }


def _acknowledge(user: User, acks: Mapping[str, int | None]) -> None:
    own = visible_rooms(user, [user_room(user.id)], with_chats=True)
    valid = [
        registry.Ack(user.id, room, min(seq, own[room].seq))
        for room, seq in acks.items()
        if seq and room in own
    ]
    if valid:
        registry.acknowledged(valid)
