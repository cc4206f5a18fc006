"""Chat's stored events. They hold references, so a replay shows things as they are by then."""

from collections.abc import Callable, Sequence

from chat.models import Chat, Choice, Message, Notice, Reaction
from chat.selectors import describing
from chat.selectors.notices import notice_as_seen, notices_by_id
from chat.selectors.sight import Sight, blocks_within, describe_choice
from chat.selectors.unread import views_of
from core.text.jsontext import Json
from realtime.events.log import NewEvent
from realtime.names import id_of, user_room
from realtime.registry import PerReader, StoredEvent

ADDED = "chat:added"
REQUESTED = "chat:requested"
EDITED = "message:edited"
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


def acted(choice: Choice) -> NewEvent:
    about = {"chat_id": choice.message.chat_id, "message_id": choice.message_id}
    return NewEvent(
        user_room(choice.user_id), "message:acted", about | {"action_taken": describe_choice(choice)}
    )


def block_changed(blocker_id: str, blocked_id: str, *, blocked: bool) -> NewEvent:
    return NewEvent(user_room(blocker_id), "block:changed", {"user_id": blocked_id, "blocked": blocked})


def _per_reader(lines: dict[str, Json], view: Callable[[Sight, str, Json], Json]) -> dict[str, Json]:
    sight = Sight.of_members(lines.values())

    def tailor(line: Json) -> Json:
        readers = sight.readers_apart(line)
        return PerReader(line, readers, lambda reader_id: view(sight, reader_id, line)) if readers else line

    return {line_id: tailor(line) for line_id, line in lines.items()}


def _render_messages(events: Sequence[StoredEvent]) -> list[Json | None]:
    messages = _per_reader(describing.messages_by_id({event.data["id"] for event in events}), Sight.message)

    def render(event: StoredEvent) -> Json | None:
        message = messages.get(event.data["id"])
        return message if message and message["deleted"] == (event.name == DELETED) else None

    return [render(event) for event in events]


def _render_notices(events: Sequence[StoredEvent]) -> list[Json | None]:
    notices = _per_reader(notices_by_id({event.data["id"] for event in events}), notice_as_seen)
    return [notices.get(event.data["id"]) for event in events]


def _render_reactions(events: Sequence[StoredEvent]) -> list[Json | None]:
    found = Reaction.objects.filter(id__in={event.data["id"] for event in events})
    reactions = {reaction.pop("id"): reaction for reaction in map(dict, found.values())}
    reactors = {str(reaction["user_id"]) for reaction in reactions.values()}
    blocks = list(blocks_within({id_of(event.room) for event in events}, reactors))

    def render(event: StoredEvent) -> Json | None:
        if (reaction := reactions.get(event.data["id"])) is None:
            return None
        shown = {"chat_id": id_of(event.room), **reaction}
        blockers = {block.blocker_id for block in blocks if block.blocked_id == reaction["user_id"]}
        return PerReader(shown, blockers, lambda reader_id: None) if blockers else shown

    return [render(event) for event in events]


def _render_views(events: Sequence[StoredEvent]) -> list[Json | None]:
    keys = [(id_of(event.room), event.data["chat_id"]) for event in events]
    user_ids, chat_ids = map(set, zip(*keys, strict=True))
    rows = views_of(user_ids, chat_ids)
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
