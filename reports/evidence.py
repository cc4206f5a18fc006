"""What a report keeps of each type of entity that Belfry stores itself, and how that entity is removed."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from accounts.models import User
from accounts.people.acquaintances import visible_to
from chat.models import Attachment, Message
from chat.selectors import NoSuchMessage, as_uuid, message_for
from chat.services import messages
from community.models import Comment, Post
from community.services import posts
from realtime.services.access import visible_filter

_LINES_BEFORE = 5
_EARLIER_VERSIONS = 10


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


class _Type(NamedTuple):
    gather: Callable[[User, str], Evidence]
    remove: Callable[[str, User | None], None] | None = None


def gather(reporter: User, entity_type: str, entity_id: str) -> Evidence:
    """Copies only what the reporter may see.

    Any other entity is a backend's own, of which Belfry has no text.
    """
    return _TYPES[entity_type].gather(reporter, entity_id) if entity_type in _TYPES else Evidence()


def remove(entity_type: str, entity_id: str, *, staff: User | None) -> None:
    if entity_type in _TYPES and (remover := _TYPES[entity_type].remove):
        remover(entity_id, staff)


def _message(reporter: User, message_id: str) -> Evidence:
    message = message_for(reporter, message_id)
    if message.deleted_at or message.sender_id is None:
        raise NoSuchMessage
    before = message.chat.messages.filter(seq__lt=message.seq, deleted_at=None, sender__isnull=False)
    lines = before.order_by("-seq").values_list("sender", "content", "created_at")[:_LINES_BEFORE]
    versions = message.revisions.order_by("-id").values_list("content", "written_at")[:_EARLIER_VERSIONS]
    context = [
        *(Line(sender, content, time) for sender, content, time in reversed(lines)),
        *(
            Line(message.sender_id, content, time, is_earlier_version=True)
            for content, time in reversed(versions)
        ),
    ]
    return Evidence(message.sender_id, message.content, context, list(message.attachments.order_by("id")))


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


def _remove_message(message_id: str, staff: User | None) -> None:
    for message in Message.objects.filter(id__in=[as_uuid(message_id)]):
        messages.delete_message(actor=None, message=message, staff=staff)


def _remove_post(post_id: str, staff: User | None) -> None:
    for post in Post.objects.filter(id__in=[as_uuid(post_id)]):
        posts.remove_post(post=post)


def _remove_comment(comment_id: str, staff: User | None) -> None:
    for comment in Comment.objects.filter(id__in=[as_uuid(comment_id)]):
        posts.remove_comment(comment=comment)


_TYPES = {
    "message": _Type(_message, _remove_message),
    "post": _Type(_post, _remove_post),
    "comment": _Type(_comment, _remove_comment),
    "user": _Type(_person),
}
