"""Fetching is the permission check: whatever a user may not see is not found."""

from collections.abc import Collection
from typing import TypeVar
from uuid import UUID

from django.db.models import Count, Exists, F, Model, OuterRef, Prefetch, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.people.acquaintances import known_to
from accounts.people.search import named_like
from community.models import Comment, Follow, Group, Invitation, Like, Post
from core.errors import NotFound
from realtime.models import Membership
from realtime.services.access import visible_filter

Row = TypeVar("Row", bound=Model)

REPLIES_PREVIEWED = 3


def found(rows: QuerySet[Row]) -> Row:
    row = rows.first()
    if row is None:
        raise NotFound(_("This has been deleted, or it is hidden from you."))
    return row


def posts_for(user: User) -> QuerySet[Post]:
    return (
        Post.objects.filter(visible_filter(user, "room"))
        .exclude(author__blocked_by__blocker=user)
        .select_related("author", "group")
        .prefetch_related("mentioned")
        .annotate(
            liked=Exists(Like.objects.filter(post=OuterRef("id"), user=user)),
            like_count=_count(Like.objects.all(), "post"),
            comment_count=_count(_unblocked_comments(user), "post"),
        )
    )


def post_for(user: User, post_id: UUID) -> Post:
    return found(posts_for(user).filter(id=post_id))


def feed_for(user: User, *, following: bool = False) -> QuerySet[Post]:
    """Returns public posts and those of the user's groups, or only those by people whom they follow."""
    if following:
        return posts_for(user).filter(author__followers__follower=user)
    return posts_for(user).filter(Q(group=None) | Q(group__room__in=user.memberships.values("room")))


def comments_for(user: User) -> QuerySet[Comment]:
    return (
        _unblocked_comments(user)
        .filter(visible_filter(user, "room"))
        .select_related("author")
        .prefetch_related("mentioned")
    )


def comment_for(user: User, comment_id: UUID) -> Comment:
    return found(comments_for(user).filter(id=comment_id))


def threads_of(user: User, post: Post) -> QuerySet[Comment]:
    latest = comments_for(user).order_by("-id")[:REPLIES_PREVIEWED]
    return (
        comments_for(user)
        .filter(post=post, parent=None)
        .annotate(reply_count=_count(_unblocked_comments(user), "parent"))
        .prefetch_related(Prefetch("replies", latest, to_attr="latest_replies"))
    )


def groups_for(user: User) -> QuerySet[Group]:
    return (
        Group.objects.filter(visible_filter(user, "room"))
        .select_related("room")
        .annotate(joined=Exists(Membership.objects.filter(room=OuterRef("room"), user=user)))
    )


def group_for(user: User, group_id: UUID) -> Group:
    return found(groups_for(user).filter(id=group_id))


def is_member(user: User, group: Group) -> bool:
    return user.memberships.filter(room=group.room_id).exists()


def members_of(group: Group) -> QuerySet[User]:
    return User.objects.filter(memberships__room=group.room_id)


def open_invitations() -> QuerySet[Invitation]:
    """An invitation holds while its giver is a member. Staff or a backend may have removed them."""
    return Invitation.objects.filter(inviter__memberships__room=F("group__room"))


def invitations_for(user: User, group: Group) -> QuerySet[Invitation]:
    """Returns those that the user may withdraw: all for the founder, and their own for anyone else."""
    invitations = open_invitations().filter(group=group).select_related("invitee", "inviter")
    return invitations if group.founder_id == user.id else invitations.filter(inviter=user)


def group_names(user: User, rooms: Collection[str]) -> dict[str, str]:
    return dict(groups_for(user).filter(room__in=rooms).values_list("room", "name"))


def people_for(user: User, search: str = "") -> QuerySet[User]:
    people = known_to(user).annotate(
        followed=Exists(Follow.objects.filter(follower=user, followed=OuterRef("id")))
    )
    return people.filter(named_like(search))


def _unblocked_comments(user: User) -> QuerySet[Comment]:
    blocked = user.blocks.values("blocked")
    return Comment.objects.exclude(author__in=blocked).exclude(parent__author__in=blocked)


def _count(rows: QuerySet[Row], owner: str) -> Coalesce:
    """Counts in a subquery, so that only the rows on the page are counted for."""
    totals = rows.filter(**{owner: OuterRef("id")}).values(owner).annotate(total=Count("*"))
    return Coalesce(Subquery(totals.values("total")), 0)
