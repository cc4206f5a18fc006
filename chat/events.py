"""Chat's stored events. They hold references, so a replay shows things as they are by then."""

from collections.abc import Callable, Sequence

from chat import selectors
from chat.models import Chat, Message, Notice, Reaction
from chat.selectors import describing
from chat.selectors.notices import notices_by_id
from core.text.jsontext import Json
from realtime.events.log import NewEvent
from realtime.names import id_of, user_room
from realtime.registry import StoredEvent

ADDED = "chat:added"
REQUESTED = "chat:requested"
DELETED = "message:deleted"

_MESSAGE, _REACTION, _VIEW = "chat.message", "chat.reaction", "chat.view"
_NOTICE = "chat.notice"


def about_message(name: str, message: Message, shown: Callable[[], Json] | None = None) -> NewEvent:
    return NewEvent(message.chat.room_id, name, {"id": message.id}, _MESSAGE, shown)


def reacted(chat: Chat, reaction: Reaction) -> NewEvent:
    return NewEvent(chat.room_id, "message:reaction", {"id": reaction.id}, _REACTION)


def noticed(notice: Notice) -> NewEvent:
    return NewEvent(notice.chat.room_id, "chat:notice", {"id": notice.id}, _NOTICE)


def members_changed(chat: Chat) -> NewEvent:
    """It names nobody: a list of thousands would be sent to each of those thousands."""
    return NewEvent(chat.room_id, "chat:members", {"chat_id": chat.id, "member_count": chat.members.count()})


def added(chat: Chat, user_id: str, seq: int) -> NewEvent:
    return NewEvent(user_room(user_id), ADDED, {"chat_id": chat.id, "room": chat.room_id, "seq": seq}, _VIEW)


def requested(chat: Chat, user_id: str) -> NewEvent:
    return NewEvent(user_room(user_id), REQUESTED, {"chat_id": chat.id}, _VIEW)


def updated(chat: Chat, user_id: str) -> NewEvent:
    return NewEvent(user_room(user_id), "chat:updated", {"chat_id": chat.id}, _VIEW)


def removed(chat: Chat, user_id: str) -> NewEvent:
    return NewEvent(user_room(user_id), "chat:removed", {"chat_id": chat.id, "room": chat.room_id})


def hidden(message: Message, user_id: str) -> NewEvent:
    return NewEvent(
        user_room(user_id), "message:hidden", {"chat_id": message.chat_id, "message_id": message.id}
    )


def _render_messages(events: Sequence[StoredEvent]) -> list[Json | None]:
    messages = describing.messages_by_id({event.data["id"] for event in events})

    def render(event: StoredEvent) -> Json | None:
        message = messages.get(event.data["id"])
        return message if message and message["deleted"] == (event.name == DELETED) else None

    return [render(event) for event in events]


def _render_notices(events: Sequence[StoredEvent]) -> list[Json | None]:
    notices = notices_by_id({event.data["id"] for event in events})
    return [notices.get(event.data["id"]) for event in events]


def _render_reactions(events: Sequence[StoredEvent]) -> list[Json | None]:
    found = Reaction.objects.filter(id__in={event.data["id"] for event in events})
    reactions = {reaction.pop("id"): reaction for reaction in map(dict, found.values())}
    return [
        {"chat_id": id_of(event.room), **reactions[event.data["id"]]}
        if event.data["id"] in reactions
        else None
        for event in events
    ]


def _render_views(events: Sequence[StoredEvent]) -> list[Json | None]:
    keys = [(id_of(event.room), event.data["chat_id"]) for event in events]
    user_ids, chat_ids = map(set, zip(*keys, strict=True))
    rows = selectors.views_of(user_ids, chat_ids)
    views = {
        (row.user_id, view["id"]): view
        for row, view in zip(rows, describing.describe_chats(rows), strict=True)
    }

    def render(event: StoredEvent, view: Json) -> Json | None:
        if view["is_request"] != (event.name == REQUESTED):
            return None  # a client that knows nothing of requests would list it
        shown = {**view, **event.data}
        if event.name == ADDED:
            # As of the moment of adding: the member gets what came later as events, and counts it then.
            last = view["last_message"]
            shown.update(unread_count=0, last_message=last if last and last["seq"] <= shown["seq"] else None)
        return shown

    return [
        render(event, views[key]) if key in views else None for event, key in zip(events, keys, strict=True)
    ]


RENDERERS = {
    _MESSAGE: _render_messages,
    _REACTION: _render_reactions,
    _VIEW: _render_views,
    _NOTICE: _render_notices,
}
