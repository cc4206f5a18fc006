"""Chats, members and messages as REST, sockets and pages show them. No query count grows with the rows."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any
from uuid import UUID

from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.expressions import RawSQL
from django.urls import reverse

from accounts.models import User
from accounts.selectors import describe
from chat import markup, selectors
from chat.models import Attachment, Chat, HiddenMessage, Member, Message, Reaction, Standing
from core.db import prepared, sql
from core.text.jsontext import Json
from realtime.services.presence import presence_of


def messages_by_id(ids: Collection[Any]) -> dict[str, Json]:
    """Describes messages as every member sees them. The keys are strings, as ids are in events."""
    messages = prepared.fetch(_messages, sql.among(ids, "uuid")) if ids else []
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


def _messages(ids: RawSQL) -> QuerySet[Any]:
    """Most messages have neither files nor reactions, and knowing that saves two queries."""
    messages = Message.objects.filter(id__in=ids).select_related("sender", "reply_to__sender")
    return messages.annotate(
        has_files=Exists(Attachment.objects.filter(message=OuterRef("id"))),
        has_reactions=Exists(Reaction.objects.filter(message=OuterRef("id"))),
    )


def describe_messages(ids: Sequence[Any], viewer: User | None = None) -> list[Json]:
    described = messages_by_id(ids)
    return as_seen_by([viewer] * len(ids), [described[str(message_id)] for message_id in ids])


def describe_message(message: Message, viewer: User | None = None) -> Json:
    """Describes the message as it is stored now, whatever the instance holds."""
    return describe_messages([message.id], viewer)[0]


def as_seen_by(viewers: Sequence[User | None], messages: Sequence[Json]) -> list[Json]:
    """Takes a viewer for each message. What they have hidden is shown as deleted where it is quoted."""
    hidden = _hidden_quotes({viewer.id for viewer in viewers if viewer}, messages)
    return [
        _without(hidden, viewer.id, message) if viewer else message
        for viewer, message in zip(viewers, messages, strict=True)
    ]


def _hidden_quotes(user_ids: Collection[str], messages: Iterable[Json]) -> set[tuple[str, str]]:
    quoted = [message["reply_to"]["id"] for message in messages if message["reply_to"]]
    if not (quoted and user_ids):
        return set()
    rows = HiddenMessage.objects.filter(user__in=user_ids, message__in=quoted)
    return {(user_id, str(message_id)) for user_id, message_id in rows.values_list("user", "message")}


def _without(hidden: Collection[tuple[str, str]], user_id: str, message: Json) -> Json:
    if (quote := message["reply_to"]) and (user_id, quote["id"]) in hidden:
        return {**message, "reply_to": {**quote, "content": "", "deleted": True}}
    return message


def message_shape(message: Message, files: Sequence[Attachment], reactions: dict[str, list[str]]) -> Json:
    quoted = None if message.deleted_at else message.reply_to
    return {
        "id": str(message.id),
        "seq": message.seq,
        "chat_id": str(message.chat_id),
        "sender": _person(message.sender),
        "content": message.content,
        "html": message.html or (message.content and markup.to_html(message.content)),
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
    """Lists the present text and then the earlier ones, newest first. A deleted message has none."""
    earlier = list(message.revisions.filter(deleted_at=None).order_by("-id").values("content", "written_at"))
    if message.deleted_at:
        return []
    return [{"content": message.content, "written_at": message.edited_at or message.created_at}, *earlier]  # type: ignore[list-item]


def describe_chats(views: Sequence[Any]) -> list[Json]:
    """Describes members' views of chats, as `chat.selectors.unread` fetches them."""
    latest = messages_by_id({view.last_message_id for view in views} - {None})
    hidden = _hidden_quotes({view.user_id for view in views}, latest.values())
    pairs: defaultdict[UUID, list[User]] = defaultdict(list)
    if direct := {view.chat_id for view in views if view.chat.is_direct}:
        for person in prepared.fetch(_people_in, sql.among(direct, "uuid")):
            pairs[person.chat_id].append(person)
    return [
        {
            **_chat_shape(view.chat),
            "peer": _person(next((user for user in pairs[view.chat_id] if user.id != view.user_id), None)),
            "role": view.role,
            "muted": view.muted,
            "is_request": view.standing != Standing.JOINED,
            "read_seq": view.read_seq,
            "unread_count": view.unread_count,
            "last_message": (last := latest.get(str(view.last_message_id)))
            and _without(hidden, view.user_id, last),
        }
        for view in views
    ]


def _people_in(chat_ids: RawSQL) -> QuerySet[Any]:
    people = User.objects.filter(chat_memberships__chat__in=chat_ids)
    return people.annotate(chat_id=F("chat_memberships__chat"))


def describe_chat(chat: Chat, viewer: User | None) -> Json:
    """A backend, with no viewer, gets what is the same for every member."""
    if viewer is None:
        return {**_chat_shape(Chat.objects.select_related("room").get(id=chat.id)), "key": chat.key or None}
    if not (views := selectors.views_of([viewer.id], [chat.id])):
        raise selectors.NoSuchChat
    return describe_chats(views)[0]


def describe_members(members: Sequence[Member], viewer: User | None) -> list[Json]:
    """Pass members that were fetched with their users."""
    known = presence_of([member.user_id for member in members], viewer=viewer)
    presence = {person["user_id"]: person for person in known}
    return [
        {
            **describe(member.user),
            "role": member.role,
            "joined_at": member.joined_at,
            "delivered_seq": member.delivered_seq,
            "read_seq": member.seen_seq,
            "online": presence.get(member.user_id, {}).get("online", False),
            "last_seen": presence.get(member.user_id, {}).get("last_seen"),
        }
        for member in members
    ]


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
    }


def _quote(message: Message) -> Json:
    return {
        "id": str(message.id),
        "seq": message.seq,
        "sender": _person(message.sender),
        "content": markup.excerpt(message.content),
        "deleted": message.deleted_at is not None,
    }


def _person(user: User | None) -> Json | None:
    return describe(user) if user else None
