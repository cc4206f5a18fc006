"""Posts, comments and likes.

A change commits together with its room events and its notifications, so neither can happen without the other.
"""

from datetime import timedelta
from typing import TypeVar

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import either_blocks
from community import alerts
from community.mentions import mentioned_in
from community.models import FEED_ROOM, Comment, Group, Like, Post
from community.selectors import found, is_member
from core.db.transactions import atomic
from core.errors import Forbidden, Invalid
from core.ids import new_id
from core.jsontext import is_storable
from realtime.services.rooms import define_room, delete_room, publish_event

Written = TypeVar("Written", Post, Comment)

# The same words in the same place this soon are a double click or a retry.
_REPEAT_WINDOW = timedelta(seconds=30)


def open_feed() -> None:
    """So that the very first post can be waited for."""
    if not Post.objects.filter(group=None).exists():
        define_room(room=FEED_ROOM, visibility="public")


@atomic
def create_post(*, author: User, text: str, group: Group | None = None) -> Post:
    text = _clean(text)
    if group is None:
        define_room(room=FEED_ROOM, visibility="public")  # harmless again, and it locks the room
    elif not is_member(author, found(Group.objects.select_for_update().filter(id=group.id))):
        raise Forbidden(_("Join the group to post in it."))
    if repeat := _repeat(author.posts.filter(group=group), text):
        return repeat

    post = Post(id=(post_id := new_id()), room_id=f"post:{post_id}", author=author, text=text, group=group)
    define_room(room=post.room_id, parent=post.rooms[0])
    post.save(force_insert=True)
    post.mentioned.set(mentioned := mentioned_in(text))
    _announce(post.rooms, "post:created", post)
    alerts.posted(post, mentioned)
    return post


def delete_post(*, user: User, post: Post) -> None:
    if post.author_id != user.id:
        raise Forbidden(_("Only its author can delete a post."))
    remove_post(post=post)


@atomic
def remove_post(*, post: Post) -> None:
    if not _lock(post):
        return
    _announce(post.rooms[:-1], "post:deleted", post)
    delete_room(room=post.room_id)
    alerts.post_deleted(post)
    Post.objects.filter(id=post.id).delete()


@atomic
def add_comment(*, author: User, post: Post, text: str, parent: Comment | None = None) -> Comment:
    """With a parent it is a reply, and a reply to a reply joins the same thread."""
    text = _clean(text)
    post = found(_lock(post))
    thread = found(post.comments.filter(id=parent.parent_id or parent.id)) if parent else None
    _check_unblocked(author, post, thread)
    if repeat := _repeat(author.comments.filter(post=post, parent=thread), text):
        return repeat

    comment = Comment(author=author, post=post, text=text, parent=thread)
    comment.room_id = thread.room_id if thread else f"thread:{comment.id}"
    if thread is None:
        define_room(room=comment.room_id, parent=post.room_id)
    comment.save(force_insert=True)
    comment.mentioned.set(mentioned := mentioned_in(text))
    _announce(comment.rooms, "comment:created", comment)
    alerts.commented(comment, mentioned)
    return comment


def delete_comment(*, user: User, comment: Comment) -> None:
    if user.id not in {comment.author_id, comment.post.author_id}:
        raise Forbidden(_("Only its author, or the post's, can delete a comment."))
    remove_comment(comment=comment)


@atomic
def remove_comment(*, comment: Comment) -> None:
    """Its replies go with it."""
    row = Comment.objects.filter(id=comment.id)
    if not (_lock(comment.post) and row.exists()):
        return
    _announce(comment.rooms, "comment:deleted", comment)
    if comment.parent_id is None:
        delete_room(room=comment.room_id)
    alerts.comment_deleted(comment)
    row.delete()


@atomic
def like(*, user: User, post: Post) -> None:
    post = found(_lock(post))
    _check_unblocked(user, post)
    if Like.objects.get_or_create(post=post, user=user)[1]:
        _announce(post.rooms, "post:liked", post)
        alerts.liked(user, post)


@atomic
def unlike(*, user: User, post: Post) -> None:
    if _lock(post) and post.likes.filter(user=user).delete()[0]:
        _announce(post.rooms, "post:unliked", post)
        alerts.unliked(user, post)


def _announce(rooms: list[str], event: str, about: Post | Comment) -> None:
    """Only the id is sent, and pages fetch the rest, so a replay cannot show text that has been deleted."""
    for room in rooms:
        publish_event(room=room, event=event, data={"id": str(about.id)})


def _lock(post: Post) -> QuerySet[Post]:
    """Orders the changes to one post, so that nothing is added to it while it is being deleted."""
    return Post.objects.select_for_update().filter(id=post.id)


def _clean(text: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    if not text:
        raise Invalid(_("Write something first."))
    if len(text) > settings.BELFRY_MAX_POST_LENGTH:
        raise Invalid(
            _("Use at most %(limit)d characters. This has %(length)d.")
            % {"limit": settings.BELFRY_MAX_POST_LENGTH, "length": len(text)}
        )
    if not is_storable(text):
        raise Invalid(_("Remove the control characters from the text."))
    return text


def _repeat(rows: QuerySet[Written], text: str) -> Written | None:
    return rows.filter(text=text, created_at__gt=timezone.now() - _REPEAT_WINDOW).first()


def _check_unblocked(user: User, *writings: Post | Comment | None) -> None:
    if any(writing and either_blocks(user.id, writing.author_id) for writing in writings):
        raise Forbidden(_("You cannot respond to this person."), code="blocked")
