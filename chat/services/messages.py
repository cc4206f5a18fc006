"""Sending, editing and deleting messages."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from accounts.models import User
from chat import events, markup, metrics
from chat.alerts import jobs, mentions
from chat.alerts.content import WEBHOOK
from chat.models import Chat, HiddenMessage, Message, Revision, Role
from chat.selectors import as_uuid, member_of
from chat.selectors.describing import describe_message, message_shape
from chat.services import attachments, guards, indexing, policy
from core.db import sql
from core.db.transactions import after_commit, atomic
from core.errors import Conflict, Forbidden, Invalid
from core.text.jsontext import Json
from notifications.transports import badges
from notifications.transports.webhooks import events as webhooks
from realtime.events import log
from realtime.names import user_room

# The last condition repeats the partial index's, without which SQLite would not use it.
_REQUESTED = """
    SELECT id FROM chat_message
    WHERE chat_id = %s AND sender_id = %s AND request_id = %s AND NOT (request_id = '')
"""


class Sent(NamedTuple):
    message: Message
    shown: Json
    created: bool  # False for a repeated `request_id`


def send_message(
    *,
    sender: User,
    chat: Chat,
    content: str,
    request_id: str = "",
    reply_to: str | None = None,
    attachment_ids: Sequence[str] = (),
    by_backend: bool = False,
) -> Sent:
    policy.check_content(content, may_be_empty=bool(attachment_ids))
    message = Message(chat=chat, sender=sender, content=content, request_id=request_id)
    # A repeat gets the first answer, whatever the policy would say now.
    if policy.content_policy() and not _first_of(message):
        policy.ask_policy(sender=sender, chat=chat, content=content)
    message.html = markup.to_html(content)
    mentioned = mentions.members_named(content, message)
    return _store(message, reply_to, attachment_ids, mentioned, by_backend)


def edit_message(*, user: User, message: Message, content: str) -> None:
    if message.sender_id != user.id:
        raise Forbidden("Only its sender may edit a message.", code="sender_required")
    policy.check_content(content, may_be_empty=message.attachments.exists())
    policy.ask_policy(sender=user, chat=message.chat, content=content, editing=message)
    _edit(user, message, content, markup.to_html(content), mentions.compare(message, content))


@atomic
def delete_message(*, actor: User | None, message: Message, staff: User | None = None) -> None:
    """For everyone. Without an actor it is a backend's doing, or that of `staff`, who goes on record."""
    guards.lock(message.chat)
    guards.require_unfrozen(message.chat, actor)
    reload(message)
    if actor and member_of(message.chat, actor).role != Role.OWNER:
        if message.sender_id != actor.id:
            raise Forbidden("Only its sender or an owner may delete a message.", code="sender_required")
        if not message.deleted_at and _is_older(message, settings.BELFRY_CHAT_DELETE_WINDOW):
            raise Forbidden(
                "It is too late to delete this for everyone. You can delete it for yourself.",
                code="delete_window_closed",
            )
    if message.deleted_at:
        return
    _keep_revision(message)
    message.content = message.html = ""
    message.deleted_at, message.deleted_by = timezone.now(), actor or staff
    message.save(update_fields=["content", "html", "deleted_at", "deleted_by"])
    message.revisions.update(deleted_at=message.deleted_at)
    message.reactions.all().delete()
    indexing.remove([message])
    log.append([events.about_message(events.DELETED, message)])
    mentions.retract(message)
    behind = message.chat.members.filter(read_seq__lt=message.seq).values_list("user", flat=True)
    badges.may_have_fallen(list(behind[: settings.BELFRY_CHUNK_SIZE]))
    after_commit(metrics.messages.labels("deleted").inc)


@atomic
def hide_message(*, user: User, message: Message) -> None:
    """Deletes it for this user alone, on all of their devices."""
    member_of(message.chat, user)
    mentions.withdraw(message, [user.id])  # first: it may wait for a send, which needs the user's room
    log.lock([user_room(user.id)])
    _, created = HiddenMessage.objects.get_or_create(user=user, message=message)
    if created:
        log.append([events.hidden(message, user.id), events.updated(message.chat, user.id)])
        badges.may_have_fallen([user.id])


def reload(message: Message) -> None:
    """After taking the chat's lock: what another may have changed since the message was fetched."""
    message.refresh_from_db(fields=["content", "html", "edited_at", "deleted_at"])


def require_not_deleted(message: Message) -> None:
    if message.deleted_at:
        raise Conflict("This message has been deleted.", code="message_deleted")


@atomic
def _store(
    message: Message,
    reply_to: str | None,
    attachment_ids: Sequence[str],
    mentioned: Sequence[str],
    by_backend: bool,
) -> Sent:
    chat, sender = message.chat, message.sender
    assert sender is not None
    message.seq = guards.lock(chat) + 1
    if first := _first_of(message):
        member_of(chat, sender)
        return Sent(first, describe_message(first), created=False)
    guards.speak(chat, sender, by_backend=by_backend)
    if reply_to is not None:
        message.reply_to = chat.messages.select_related("sender").filter(id=as_uuid(reply_to)).first()  # type: ignore[misc]
        if message.reply_to is None:
            raise Invalid.field("reply_to", "There is no such message in this chat.")
    message.created_at = timezone.now()  # under the lock, so that times rise with seq
    sql.insert(message)
    files = attachments.attach(message, attachment_ids)
    indexing.add(message, files)
    shown = message_shape(message, files, {})
    sql.defer("UPDATE chat_chat SET active_at = %s WHERE id = %s", [message.created_at, chat.id])
    log.append([events.about_message("message", message, lambda: shown)])
    jobs.queue(message, mentioned=mentioned)
    webhooks.emit(WEBHOOK, [(sender.id, {"id": str(message.id)})])
    after_commit(metrics.messages.labels("sent").inc)
    return Sent(message, shown, created=True)


@atomic
def _edit(user: User, message: Message, content: str, html: str, named: mentions.Edit) -> None:
    guards.lock(message.chat)
    guards.require_voice(message.chat, user)
    reload(message)
    require_not_deleted(message)
    if content == message.content:
        return
    if _is_older(message, settings.BELFRY_CHAT_EDIT_WINDOW):
        raise Forbidden("It is too late to edit this message. Send a new one.", code="edit_window_closed")
    if message.revisions.count() >= settings.BELFRY_CHAT_MAX_EDITS:
        raise Forbidden("This message has been edited too often. Send a new one.", code="too_many_edits")
    _keep_revision(message)
    message.content, message.html, message.edited_at = content, html, timezone.now()
    message.save(update_fields=["content", "html", "edited_at"])
    indexing.replace([message])
    log.append([events.about_message("message:edited", message)])
    mentions.withdraw(message, named.dropped)
    jobs.queue(message, mentioned=named.added, edited=True)
    after_commit(metrics.messages.labels("edited").inc)


def _first_of(message: Message) -> Message | None:
    if not message.request_id:
        return None
    found = sql.fetch(_REQUESTED, [message.chat_id, message.sender_id, message.request_id])
    return message.chat.messages.get(id=found[0][0]) if found else None


def _keep_revision(message: Message) -> None:
    written_at = message.edited_at or message.created_at
    Revision.objects.create(message=message, content=message.content, written_at=written_at)


def _is_older(message: Message, seconds: float) -> bool:
    return timezone.now() - message.created_at > timedelta(seconds=seconds)
