"""Posts, comments and likes.

A change commits together with its room events and its notifications, so neither can happen without the other.
"""

from contextlib import suppress
from datetime import timedelta
from typing import TypeVar
from uuid import UUID

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import either_blocks
from community import alerts
from community.mentions import mentioned_in
from community.models import FEED_ROOM, Comment, Group, Like, Post
from community.selectors import found, is_member
from core.background import bulk
from core.db.batches import delete_some
from core.db.transactions import atomic
from core.errors import Forbidden, Invalid
from core.ids import new_id
from core.text.jsontext import Json, is_storable
from realtime.services.access import NoSuchRoom
from realtime.services.rooms import define_room, delete_room, publish_event

Written = TypeVar("Written", Post, Comment)

# The same words in the same place this soon are a double click or a retry.
_REPEAT_WINDOW = timedelta(seconds=30)
_DELETED_AT_ONCE = 50  # Each of these comments may have notifications to take back.


def open_feed() -> None:
    """Defines the room of the feed, so that a page can wait for the very first post."""
    if not Post.objects.filter(group=None).exists():
        define_room(room=FEED_ROOM, visibility="public")


@atomic
def create_post(*, author: User, text: str, group: Group | None = None) -> Post:
    text = _clean(text)
    if group is None:
        define_room(room=FEED_ROOM, visibility="public")  # Defining it again is harmless, and locks the room.
    elif not is_member(author, found(Group.objects.select_for_update().filter(id=group.id))):
        raise Forbidden(_("Join the group to post in it."))
    if repeat := _repeat(author.posts.filter(group=group), text):
        return repeat

    post = Post(id=(post_id := new_id()), room_id=f"post:{post_id}", author=author, text=text, group=group)
    define_room(room=post.room_id, parent=post.rooms[0], viewers=True, client_events=True)
    post.save(force_insert=True)
    post.mentioned.set(mentioned := mentioned_in(text, author=author))
    _announce(post.rooms, "post:created", post)
    alerts.posted(post, mentioned)
    return post


def delete_post(*, user: User, post: Post) -> None:
    if post.author_id != user.id:
        raise Forbidden(_("Only its author can delete a post."))
    remove_post(post=post)


@atomic
def remove_post(*, post: Post) -> None:
    """Hides the post and its room at once. Its comments and likes are deleted in parts."""
    if _lock(post):
        _hide(post.rooms[:-1], "post:deleted", post)
        alerts.post_deleted(post)
        _clear_post.begin(post.room_id, {"id": post.id}, wait=0)


def clear_some(post_id: UUID) -> bool:
    """Deletes one part of a hidden post, and returns whether the post is gone."""
    row = Post.objects.select_for_update().filter(id=post_id)
    if not row:
        return True
    comments, has_more = _next_to_go(Comment.objects.filter(post=post_id))
    alerts.comments_deleted_with_post(comments)
    comments.delete()
    size = settings.BELFRY_CHUNK_SIZE
    if has_more or delete_some(Like.objects.filter(post=post_id), size=size) == size:
        return False
    row.delete()
    return True


@bulk.kind("clear_post")
def _clear_post(state: Json) -> Json | None:
    return None if clear_some(UUID(state["id"])) else state


@atomic
def add_comment(*, author: User, post: Post, text: str, parent: Comment | None = None) -> Comment:
    """Adds a comment. With a parent it is a reply, and a reply to a reply joins the same thread."""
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
    comment.mentioned.set(mentioned := mentioned_in(text, author=author))
    _announce(comment.rooms, "comment:created", comment)
    alerts.commented(comment, mentioned, _answered(comment, parent))
    return comment


def delete_comment(*, user: User, comment: Comment) -> None:
    if user.id not in {comment.author_id, comment.post.author_id}:
        raise Forbidden(_("Only its author, or the post's, can delete a comment."))
    remove_comment(comment=comment)


@atomic
def remove_comment(*, comment: Comment) -> None:
    """Removes a comment together with its replies."""
    if _lock(comment.post) and Comment.objects.filter(id=comment.id).exists():
        if comment.parent_id is None:
            _hide(comment.rooms, "comment:deleted", comment)
        else:
            _announce(comment.rooms, "comment:deleted", comment)
        _clear_comment.begin(comment.room_id, {"id": comment.id}, wait=0)


@bulk.kind("clear_comment")
def _clear_comment(state: Json) -> Json | None:
    comment = Comment.objects.filter(id=state["id"]).first()
    if comment is None or not _lock(comment.post):
        return None
    gone, has_more = _next_to_go(Comment.objects.filter(Q(id=comment.id) | Q(parent=comment)))
    alerts.comments_deleted(comment, gone)
    gone.delete()
    return state if has_more else None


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


def _answered(comment: Comment, parent: Comment | None) -> Comment | None:
    """Returns the reply that was chosen, or else the last one in the thread by someone else."""
    if parent is None or parent.parent_id:
        return parent
    return parent.replies.exclude(author=comment.author).order_by("id").last()


def _announce(rooms: list[str], event: str, about: Post | Comment) -> None:
    """Publishes an event in the rooms.

    Only the id is sent, and pages fetch the rest, so a replay cannot show text that has been deleted.
    """
    for room in rooms:
        with suppress(NoSuchRoom):  # Its group or post is being deleted.
            publish_event(room=room, event=event, data={"id": str(about.id)})


def _hide(rooms: list[str], event: str, writing: Post | Comment) -> None:
    _announce(rooms, event, writing)
    with suppress(NoSuchRoom):
        delete_room(room=writing.room_id)


def _next_to_go(comments: QuerySet[Comment]) -> tuple[QuerySet[Comment], bool]:
    """Returns the next comments to delete, and whether there are more.

    Replies come first, or a thread would take all of its own along.
    """
    ids = list(comments.filter(parent__isnull=False).values_list("id", flat=True)[: _DELETED_AT_ONCE + 1])
    ids += comments.filter(parent=None).values_list("id", flat=True)[: _DELETED_AT_ONCE + 1 - len(ids)]
    return Comment.objects.filter(id__in=ids[:_DELETED_AT_ONCE]), len(ids) > _DELETED_AT_ONCE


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
