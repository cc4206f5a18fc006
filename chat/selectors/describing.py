"""Chats, members and messages as REST, sockets and pages show them. No query count grows with the rows."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any
from uuid import UUID

from django.db.models import Exists, F, OuterRef, QuerySet, Window
from django.db.models.expressions import RawSQL
from django.db.models.functions import RowNumber
from django.urls import reverse

from accounts.models import User
from accounts.selectors import describe, describe_for
from chat import markup
from chat.models import Attachment, Chat, Member, Message, Reaction, Standing, StreamState
from chat.selectors.sight import Sight, as_seen_by
from chat.selectors.streams import texts_so_far
from chat.selectors.unread import view_of
from core.db import prepared, sql
from core.text.jsontext import Json
from realtime.services.presence import presence_of

_PEOPLE_NAMED = 3


def messages_by_id(ids: Collection[Any]) -> dict[str, Json]:
    """Describes messages as an API key sees them. The keys are strings, as ids are in events."""
    messages = prepared.fetch(_messages, sql.among(ids, "uuid")) if ids else []
    fill_open([*messages, *(message.reply_to for message in messages if message.reply_to)])
    kept = [message for message in messages if not message.deleted_at]
    files: defaultdict[UUID | None, list[Attachment]] = defaultdict(list)
    if with_files := [message.id for message in kept if message.has_files]:
        for attachment in Attachment.objects.filter(message__in=with_files).order_by("id"):
            files[attachment.message_id].append(attachment)
    reactions: defaultdict[UUID, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    if with_reactions := [message.id for message in kept if message.has_reactions]:
        active = Reaction.objects.filter(message__in=with_reactions, active=True).order_by("id")
        for message_id, emoji, user_id in active.values_list("message", "emoji", "user"):
            reactions[message_id][emoji].append(user_id)
    return {
        str(message.id): message_shape(message, files[message.id], reactions[message.id])
        for message in messages
    }


def fill_open(messages: Sequence[Message]) -> None:
    """A stream may end between the two queries. It is then shown as open and empty, and its end follows."""
    streaming = [message for message in messages if message.stream == StreamState.OPEN]
    texts = texts_so_far({message.id for message in streaming})
    for message in streaming:
        message.content = texts[message.id]


def _messages(ids: RawSQL) -> QuerySet[Any]:
    """Most messages have neither files nor reactions, and knowing that saves two queries."""
    messages = Message.objects.filter(id__in=ids).select_related("sender", "reply_to__sender")
    return messages.annotate(
        has_files=Exists(Attachment.objects.filter(message=OuterRef("id"))),
        has_reactions=Exists(Reaction.objects.filter(message=OuterRef("id"))),
    )


def describe_messages(ids: Sequence[Any], viewer: User | None = None) -> list[Json]:
    described = messages_by_id(ids)
    return as_seen_by(
        [viewer.id if viewer else None] * len(ids), [described[str(message_id)] for message_id in ids]
    )


def describe_message(message: Message, viewer: User | None = None) -> Json:
    """Describes the message as it is stored now, whatever the instance holds."""
    return describe_messages([message.id], viewer)[0]


def message_shape(message: Message, files: Sequence[Attachment], reactions: dict[str, list[str]]) -> Json:
    quoted = None if message.deleted_at else message.reply_to
    is_open = message.stream == StreamState.OPEN
    return {
        "id": str(message.id),
        "seq": message.seq,
        "chat_id": str(message.chat_id),
        "sender": _person(message.sender),
        "content": message.content,
        "html": message.html or (message.content and markup.to_html(message.content, rich=is_open)),
        "data": message.data,
        "actions": message.actions or [],
        "action_taken": None,
        "stream": message.stream,
        "blocked": False,
        "request_id": message.request_id or None,
        "created_at": message.created_at,
        "edited_at": message.edited_at,
        "deleted": message.deleted_at is not None,
        "deleted_by": message.deleted_by_id,
        "reply_to": _quote(quoted) if quoted else None,
        "attachments": [describe_attachment(attachment) for attachment in files],
        "reactions": [{"emoji": emoji, "user_ids": user_ids} for emoji, user_ids in reactions.items()],
    }


def describe_attachment(attachment: Attachment) -> Json:
    url = reverse("attachment", args=[attachment.id])
    return {
        "id": str(attachment.id),
        "name": attachment.name,
        "size": attachment.size,
        "content_type": attachment.content_type,
        "is_image": attachment.is_image,
        "thumbnail_url": f"{url}/thumbnail" if attachment.is_image else None,
        "url": url,
    }


def describe_revisions(message: Message) -> list[Json]:
    """Lists the present text and then the earlier ones, newest first. A deleted or open one has none."""
    earlier = list(message.revisions.filter(deleted_at=None).order_by("-id").values("content", "written_at"))
    if message.deleted_at or message.stream == StreamState.OPEN:
        return []
    return [{"content": message.content, "written_at": message.edited_at or message.created_at}, *earlier]  # type: ignore[list-item]


def describe_chats(views: Sequence[Any]) -> list[Json]:
    """Describes members' views of chats, as `chat.selectors.unread` fetches them."""
    latest = messages_by_id({view.last_message_id for view in views} - {None})
    people = _people_who_name({view.chat for view in views if not view.title})
    sight = Sight.of_readers(
        {view.user_id for view in views},
        latest.values(),
        people=[person["id"] for some in people.values() for person in some],
        may_block=any(view.blocks_anyone for view in views),
    )

    def describe_view(view: Any) -> Json:
        reader_id, is_direct = view.user_id, view.chat.is_direct
        others = [
            sight.person(reader_id, person) for person in people[view.chat_id] if person["id"] != reader_id
        ]
        last = latest.get(str(view.last_message_id))
        return {
            **_chat_shape(view.chat),
            "title": view.title,
            "peer": others[0] if is_direct and others else None,
            "people": [] if is_direct or view.title else others[:_PEOPLE_NAMED],
            "role": view.role,
            "muted": view.muted,
            "archived": view.archived,
            "is_request": view.standing != Standing.JOINED,
            "asked_by": view.asked_by_id,
            "read_seq": view.read_seq,
            "unread_count": view.unread_count,
            "last_message": last and sight.preview(reader_id, last),
        }

    return [describe_view(view) for view in views]


def _people_who_name(chats: Collection[Chat]) -> defaultdict[UUID, list[Json]]:
    """Returns the first members of chats without a title. There is one to spare, who may be the reader."""
    people: defaultdict[UUID, list[Json]] = defaultdict(list)
    if direct := [chat.id for chat in chats if chat.is_direct]:
        for person in prepared.fetch(_people_in, sql.among(direct, "uuid")):
            people[person.chat_id].append(describe(person))
    if groups := [chat.id for chat in chats if not chat.is_direct]:
        members = Member.objects.filter(chat__in=groups).select_related("user").order_by("id")
        placed = members.annotate(place=Window(RowNumber(), partition_by="chat", order_by="id"))
        for member in placed.filter(place__lte=_PEOPLE_NAMED + 1):
            people[member.chat_id].append(describe(member.user))
    return people


def _people_in(chat_ids: RawSQL) -> QuerySet[Any]:
    people = User.objects.filter(chat_memberships__chat__in=chat_ids)
    return people.annotate(chat_id=F("chat_memberships__chat"))


def describe_chat(chat: Chat, viewer: User | None) -> Json:
    """A backend, with no viewer, gets what is the same for every member."""
    if viewer is None:
        return describe_for_backend(Chat.objects.select_related("room").get(id=chat.id))
    return describe_chats([view_of(viewer, chat)])[0]


def describe_for_backend(chat: Chat) -> Json:
    return {**_chat_shape(chat), "key": chat.key or None}


def describe_members(members: Sequence[Member], viewer: User | None) -> list[Json]:
    """Pass members that were fetched with their users."""
    known = presence_of([member.user_id for member in members], viewer=viewer)
    presence = {person["user_id"]: person for person in known}
    users = [member.user for member in members]
    people = describe_for(viewer, users) if viewer else map(describe, users)
    return [
        {
            **person,
            "role": member.role,
            "joined_at": member.joined_at,
            "delivered_seq": member.delivered_seq,
            "read_seq": member.seen_seq,
            "online": presence.get(member.user_id, {}).get("online", False),
            "last_seen": presence.get(member.user_id, {}).get("last_seen"),
        }
        for member, person in zip(members, people, strict=True)
    ]


def name_of(person: Json) -> str:
    return str(person["display_name"] or person["username"])


def _chat_shape(chat: Chat) -> Json:
    return {
        "id": str(chat.id),
        "room": chat.room_id,
        "seq": chat.room.seq,
        "kind": chat.kind,
        "title": chat.title,
        "member_count": chat.room.member_count,
        "created_at": chat.created_at,
        "active_at": chat.active_at,
        "managed": chat.managed,
        "frozen": chat.frozen,
        "data": chat.data,
        "tenant": chat.tenant or None,
    }


def _quote(message: Message) -> Json:
    return {
        "id": str(message.id),
        "seq": message.seq,
        "sender": _person(message.sender),
        "content": markup.excerpt(message.content),
        "deleted": message.deleted_at is not None,
        "blocked": False,
    }


def _person(user: User | None) -> Json | None:
    return describe(user) if user else None
