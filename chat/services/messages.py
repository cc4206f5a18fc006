"""Editing, deleting and hiding messages, and sending a single one."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone

from accounts.models import User
from accounts.selectors import blocked_among
from chat import events, markup, metrics
from chat.alerts import jobs, mentions
from chat.models import Chat, HiddenMessage, Message, Revision, Role, StreamState
from chat.selectors.access import member_of
from chat.services import guards, indexing, policy, streams
from chat.services.drafts import MessageDraft
from chat.services.sending import Sent, send_messages
from core.db.group_commit import run_alone
from core.db.transactions import after_commit, atomic
from core.errors import Conflict, Forbidden
from notifications.transports import badges
from realtime.events import log
from realtime.names import user_room


def send_message(*, sender: User, chat: Chat, content: str, **options: Any) -> Sent:
    """Sends one message, or raises. The options are the other fields of MessageDraft."""
    return run_alone(send_messages, MessageDraft(sender, chat, content, **options))


def edit_message(user: User, message: Message, *, content: str) -> None:
    if message.sender_id != user.id:
        raise Forbidden("Only its sender may edit a message.", code="sender_required")
    if message.stream == StreamState.OPEN:
        raise Conflict("This message is still being written. Stop it first.", code="stream_open")
    policy.check_content(
        content, may_be_empty=bool(message.data or message.actions or message.attachments.exists())
    )
    policy.ask_policy(sender=user, chat=message.chat, content=content, editing=message)
    html = markup.to_html(content, rich=markup.is_rich(message.html))
    _edit(user, message, content, html, mentions.compare(message, content))


@atomic
def delete_message(actor: User | None, message: Message, *, staff: User | None = None) -> None:
    """Deletes it for everyone. Without an actor, a backend did so, or `staff`, who goes on record."""
    guards.lock(message.chat)
    guards.require_unfrozen(message.chat, actor)
    if message.stream == StreamState.OPEN:
        streams.cut_off([message.id], StreamState.STOPPED)  # A refusal below undoes this.
    reload(message)
    if actor and member_of(message.chat, actor).role == Role.OWNER:
        if message.sender and blocked_among(message.sender, [actor.id]):
            raise guards.Blocked("You cannot delete this person's messages.")
    elif actor:
        if message.sender_id != actor.id:
            raise Forbidden("Only its sender or an owner may delete a message.", code="sender_required")
        if not message.deleted_at and _is_older(message, settings.BELFRY_CHAT_DELETE_WINDOW):
            raise Forbidden(
                "It is too late to delete this for everyone. You can delete it for yourself.",
                code="delete_window_closed",
            )
    if message.deleted_at:
        return
    _keep_revision(message, policy.all_words(message.content, message.data))  # It may yet be reported.
    message.content = message.html = ""
    message.data = message.actions = None
    message.deleted_at, message.deleted_by = timezone.now(), actor or staff
    message.save(update_fields=["content", "html", "data", "actions", "deleted_at", "deleted_by"])
    message.revisions.update(deleted_at=message.deleted_at)
    message.reactions.all().delete()
    indexing.remove([message])
    log.append([events.about_message(events.DELETED, message)])
    mentions.retract(message)
    behind = message.chat.members.filter(read_seq__lt=message.seq).values_list("user", flat=True)
    badges.may_have_fallen(list(behind[: settings.BELFRY_CHUNK_SIZE]))
    after_commit(metrics.messages.labels("deleted").inc)


@atomic
def hide_message(user: User, message: Message) -> None:
    """Deletes it for this user alone, on all of their devices."""
    member_of(message.chat, user)
    # This comes first, because it may wait for a send, which needs the user's room.
    mentions.withdraw(message, [user.id])
    log.lock([user_room(user.id)])
    _, created = HiddenMessage.objects.get_or_create(user=user, message=message)
    if created:
        log.append([events.hidden(message, user.id), events.updated(message.chat, user.id)])
        badges.may_have_fallen([user.id])


def reload(message: Message) -> None:
    """Reads what may have changed since the message was fetched. Call it after taking the chat's lock."""
    message.refresh_from_db(fields=["content", "html", "actions", "stream", "edited_at", "deleted_at"])


def require_not_deleted(message: Message) -> None:
    if message.deleted_at:
        raise Conflict("This message has been deleted.", code="message_deleted")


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
    _keep_revision(message, message.content)
    message.content, message.html, message.edited_at = content, html, timezone.now()
    message.save(update_fields=["content", "html", "edited_at"])
    indexing.replace([message])
    log.append([events.about_message(events.EDITED, message)])
    mentions.withdraw(message, named.dropped)
    jobs.queue([(message, named.added)], edited=True)
    after_commit(metrics.messages.labels("edited").inc)


def _keep_revision(message: Message, content: str) -> None:
    written_at = message.edited_at or message.created_at
    Revision.objects.create(message=message, content=content, written_at=written_at)


def _is_older(message: Message, seconds: float) -> bool:
    return timezone.now() - message.created_at > timedelta(seconds=seconds)
