"""The socket's stream for a client that cannot keep one open."""

from collections.abc import Mapping

import orjson
from django.conf import settings

from accounts.credentials import Credential
from accounts.models import User
from core.jsontext import Json
from realtime import registry, replay
from realtime.access import visible_rooms
from realtime.frames import room_notice
from realtime.joining import join
from realtime.names import user_room


def sync(
    *,
    user: User,
    credential: Credential,
    cursors: Mapping[str, int | None],
    epoch: str | None,
    acks: Mapping[str, int | None],
) -> Json:
    if acks:
        seen = visible_rooms(user, [user_room(user.id)], with_chats=True)
        valid = [
            registry.Ack(user.id, room, min(seq, seen[room].seq))
            for room, seq in acks.items()
            if seq and room in seen
        ]
        if valid:
            registry.acknowledged(valid)
    joined = join(user, credential, cursors, epoch)
    # Nothing beyond these heads is read, and access held when they were.
    spans = {
        room: (seq, joined.heads[room].seq)
        for room, seq in joined.cursors.items()
        if seq < joined.heads[room].seq
    }
    pages = replay.read(spans, limit=settings.BELFRY_SYNC_EVENTS)

    reset = joined.reset + [room for room, page in pages.items() if page is None]
    frames = [room_notice("room:reset", room, seq=joined.heads[room].seq) for room in reset] + joined.frames
    frames += [item.frame for page in pages.values() for item in page or () if item.frame]
    reached = {room: page[-1].seq if page else spans[room][1] for room, page in pages.items()}
    return {
        **joined.fields,
        "user_id": user.id,
        "events": [orjson.loads(frame) for frame in frames],
        "rooms": {room: head.seq for room, head in joined.heads.items()},
        "refused": joined.refused,
        "epoch": joined.epoch,
        "has_more": any(reached.get(room) != until for room, (_, until) in spans.items()),
    }
