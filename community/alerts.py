"""Every notification that the community sends or takes back. `notify` and `retract` are also REST calls.

Preferences, blocks, duplicates, grouping and not telling people of their own actions are Belfry's work.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.models import User
from community.models import Comment, Group, Invitation, Post
from core.errors import NotFound
from core.text.languages import language_for
from notifications.services import notify, retract, take_action
from realtime.services.access import who_may_see

Entity = dict[str, str]

ACCEPT, DECLINE = "accept", "decline"


def posted(post: Post, mentioned: Iterable[User]) -> None:
    """Notifies people of a new post. Whoever is mentioned gets only the mention."""
    entity, named, place = _entity("post", post), [user.id for user in mentioned], _place(post)
    _send("mention", post.author, entity, named, within=post.room_id, **place)
    if post.group:
        others: dict[str, Any] = {"room": post.group.room_id, "except": named, "within": post.room_id}
        notify(type="group_post", actor=post.author_id, entity=entity, **others, **place)


def post_deleted(post: Post) -> None:
    retract(entity=_key("post", post))


def comments_deleted_with_post(comments: QuerySet[Comment]) -> None:
    for thread in Comment.objects.filter(id__in=comments.values("parent")):
        retract(entity=_key("thread", thread))
    _retract_mentions(comments)


def commented(comment: Comment, mentioned: Iterable[User], answering: Comment | None = None) -> None:
    """Notifies each person once for each comment, in the most personal way that applies."""
    post, thread, url = comment.post, comment.parent, comment.get_absolute_url()
    own: dict[str, Any] = {
        "within": comment.room_id,
        "dedupe_key": _name(comment),
        "cancel_key": _name(comment),
    }
    replied_to = {earlier.author_id for earlier in (thread, answering) if earlier}
    quote = {"quoted_comment": str(comment)}
    if thread:
        _send("reply", comment.author, _entity("thread", thread, url), [thread.author_id], data=quote, **own)
        entity = {**_entity("thread", thread, url), "title": str(comment)}
        others = replied_to - {thread.author_id}
        _send("reply", comment.author, entity, others, data={"in_thread": True}, **own)
    named = {user.id for user in mentioned} - replied_to
    data = {"thread_id": str((thread or comment).id), **_place(post).get("data", {})}
    _send("mention", comment.author, _entity("comment", comment), named, data=data, **own)
    _send(
        "comment",
        comment.author,
        _entity("post", post, url),
        {post.author_id} - replied_to - named,
        data=quote,
        **own | {"within": post.room_id},
    )


def comments_deleted(comment: Comment, gone: QuerySet[Comment]) -> None:
    """Retracts what was sent about `gone`, which holds the comment or some of its replies."""
    for deleted in gone:
        retract(cancel_key=_name(deleted))
    # What 0.1.0 sent has no key. It goes with its actor's last comment.
    staying = comment.post.comments.exclude(id__in=gone)
    _retract_mentions(gone)
    if comment.parent is None:
        retract(entity=_key("thread", comment))
    elif not staying.filter(parent=comment.parent, author=comment.author_id).exists():
        retract(entity=_key("thread", comment.parent), type="reply", actor=comment.author_id)
    for author_id in set(gone.exclude(author__in=staying.values("author")).values_list("author", flat=True)):
        retract(entity=_key("post", comment.post), type="comment", actor=author_id)


def liked(user: User, post: Post) -> None:
    _send("like", user, _entity("post", post), [post.author_id], within=post.room_id)


def unliked(user: User, post: Post) -> None:
    retract(entity=_key("post", post), type="like", actor=user.id)


def followed(follower: User, user: User) -> None:
    entity = {**_key("user", user), "url": reverse("community:person", args=[follower.id])}
    notify(type="follow", actor=follower.id, entity=entity, recipients=[user.id])


def unfollowed(follower: User, user: User) -> None:
    retract(entity=_key("user", user), type="follow", actor=follower.id)


def invited(inviter: User, group: Group, invitation: Invitation) -> None:
    # A private group's own page is not theirs to see until they accept.
    entity = _entity("group", group, reverse("community:invitation", args=[group.id]))
    with translation.override(language_for(invitation.invitee.locale)):
        actions = [
            {"id": ACCEPT, "label": _("Accept"), "url": entity["url"]},
            {"id": DECLINE, "label": _("Decline")},
        ]
    notify(
        type="group_invite",
        actor=inviter.id,
        entity=entity,
        recipients=[invitation.invitee_id],
        actions=actions,
        dedupe_key=key_of(invitation),
        cancel_key=key_of(invitation),
    )


def still_asks(invitation: Invitation) -> bool:
    return invitation.invitee.notifications.filter(content__cancel_key=key_of(invitation)).exists()


def answered(invitation: Invitation, action: str) -> None:
    """Stops an invitation's notification from asking, after it was answered on the groups' page."""
    asking = invitation.invitee.notifications.filter(content__cancel_key=key_of(invitation))
    if (notification := asking.first()) is None:
        uninvited(invitation)
    elif not notification.action:
        with suppress(NotFound):  # It is being taken back.
            take_action(user=invitation.invitee, notification_id=notification.id, action=action)


def uninvited(invitation: Invitation) -> None:
    retract(cancel_key=key_of(invitation))


def key_of(invitation: Invitation) -> str:
    return f"community:invitation:{invitation.id}"


def invitations_withdrawn(inviter: User, group: Group) -> None:
    retract(entity=_key("group", group), type="group_invite", actor=inviter.id)


def joined(user: User, group: Group, invitation: Invitation | None) -> None:
    hosts = [group.founder_id, invitation.inviter_id if invitation else None]
    _send("group_join", user, _entity("group", group), filter(None, hosts), within=group.room_id)


def left(user: User, group: Group) -> None:
    retract(entity=_key("group", group), type="group_join", actor=user.id)


def group_deleted(group: Group) -> None:
    retract(entity=_key("group", group))


def _send(
    type_key: str, actor: User, entity: Entity, user_ids: Iterable[str], *, within: str, **more: Any
) -> None:
    """Sends a notification within a room.

    A notification quotes its entity, so it lasts only while its reader may see the room.

    Others are left out here, or the list of what they did not get would tell them of it.
    """
    if recipients := who_may_see(within, user_ids):
        notify(
            type=type_key, actor=actor.id, entity=entity, recipients=sorted(recipients), within=within, **more
        )


def _retract_mentions(comments: QuerySet[Comment]) -> None:
    for comment in comments.filter(mentioned__isnull=False).distinct():
        retract(entity=_key("comment", comment))


def _name(comment: Comment) -> str:
    return f"community:comment:{comment.id}"


def _place(post: Post) -> dict[str, Any]:
    return {"data": {"posted_in": post.group.name}} if post.group else {}


def _key(entity_type: str, thing: Post | Comment | Group | User) -> Entity:
    """Entities are named like their rooms, so that muting a group or a post covers what is under it."""
    return {"type": entity_type, "id": str(thing.id)}


def _entity(entity_type: str, thing: Post | Comment | Group, url: str = "") -> Entity:
    return {**_key(entity_type, thing), "title": str(thing), "url": url or thing.get_absolute_url()}
