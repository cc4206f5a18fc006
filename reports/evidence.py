"""What a report keeps of each type of entity that Belfry stores itself, and how that entity is removed."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from accounts.models import User
from accounts.people.acquaintances import visible_to
from chat.models import Attachment, Message, StreamState
from chat.selectors.access import NoSuchMessage, as_uuid, member_of, message_for
from chat.selectors.streams import texts_so_far
from chat.services import messages
from chat.services.policy import all_words
from community.models import Comment, Post
from community.services import posts
from realtime.services.access import visible_filter

REMOVABLE = {"message", "post", "comment"}

_LINES_BEFORE = 5
_EARLIER_VERSIONS = 10
# Deleting a message must not be a way to escape a report that someone is just writing.
_REPORTABLE_AFTER_DELETION = timedelta(days=1)


class Line(NamedTuple):
    author_id: str
    content: str
    written_at: datetime
    is_earlier_version: bool = False


class Evidence(NamedTuple):
    author_id: str | None = None
    content: str = ""
    context: Sequence[Line] = ()  # oldest first
    files: Sequence[Attachment] = ()
    is_gone: bool = False  # The reporter can see it no more, so only moderators may see this copy.


def gather(reporter: User, entity_type: str, entity_id: str) -> Evidence:
    """Copies only what the reporter may see.

    Any other entity is a backend's own, of which Belfry has no text.
    """
    gatherers = {"message": _message, "post": _post, "comment": _comment, "user": _person}
    return gatherers[entity_type](reporter, entity_id) if entity_type in gatherers else Evidence()


def remove(entity_type: str, entity_id: str, *, staff: User | None) -> None:
    """Deletes the entity, if its type is among `REMOVABLE` and it is still there."""
    ids = [as_uuid(entity_id)]
    if entity_type == "message" and (message := Message.objects.filter(id__in=ids).first()):
        messages.delete_message(actor=None, message=message, staff=staff)
    elif entity_type == "post" and (post := Post.objects.filter(id__in=ids).first()):
        posts.remove_post(post=post)
    elif entity_type == "comment" and (comment := Comment.objects.filter(id__in=ids).first()):
        posts.remove_comment(comment=comment)


def _message(reporter: User, message_id: str) -> Evidence:
    message = message_for(reporter, message_id)
    if message.sender_id is None or not _was_there_for(reporter, message):
        raise NoSuchMessage
    before = message.chat.messages.filter(seq__lt=message.seq, deleted_at=None, sender__isnull=False)
    lines = before.order_by("-seq").values_list("sender", "content", "created_at")[:_LINES_BEFORE]
    versions = list(
        message.revisions.order_by("-id").values_list("content", "written_at")[: _EARLIER_VERSIONS + 1]
    )
    if message.deleted_at:  # Its last text is its newest revision, until that is purged.
        content = versions.pop(0)[0] if versions else ""
    else:
        is_open = message.stream == StreamState.OPEN
        text = texts_so_far([message.id])[message.id] if is_open else message.content
        content = all_words(text, message.data)
    context = [
        *(Line(sender, text, time) for sender, text, time in reversed(lines)),
        *(
            Line(message.sender_id, text, time, is_earlier_version=True)
            for text, time in reversed(versions[:_EARLIER_VERSIONS])
        ),
    ]
    files = list(message.attachments.order_by("id"))
    return Evidence(message.sender_id, content, context, files, is_gone=message.deleted_at is not None)


def _was_there_for(reporter: User, message: Message) -> bool:
    if message.deleted_at is None:
        return True
    is_recent = timezone.now() - message.deleted_at < _REPORTABLE_AFTER_DELETION
    return is_recent and member_of(message.chat, reporter).joined_at <= message.deleted_at


def _post(reporter: User, post_id: str) -> Evidence:
    post = Post.objects.filter(visible_filter(reporter, "room"), id__in=[as_uuid(post_id)]).first()
    return Evidence(post.author_id, post.text) if post else Evidence()


def _comment(reporter: User, comment_id: str) -> Evidence:
    comment = Comment.objects.filter(visible_filter(reporter, "room"), id__in=[as_uuid(comment_id)]).first()
    if comment is None:
        return Evidence()
    answered = [written for written in (comment.post, comment.parent) if written]
    context = [Line(written.author_id, written.text, written.created_at) for written in answered]
    return Evidence(comment.author_id, comment.text, context)


def _person(reporter: User, user_id: str) -> Evidence:
    user = visible_to(reporter).filter(id=user_id).first()
    return Evidence(user.id, f"{user} (@{user.username})") if user else Evidence()
