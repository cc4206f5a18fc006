from django.db.models import Q

from accounts.models import User
from community import alerts
from community.models import Group, Invitation
from community.services import follows, groups, posts
from core.background import bulk
from core.db.batches import one_by_one, update_in_batches
from core.text.jsontext import Json


def export(user: User) -> Json:
    return {
        "posts": one_by_one(user.posts.values("id", "group_id", "text", "created_at")),
        "comments": one_by_one(user.comments.values("id", "post_id", "parent_id", "text", "created_at")),
        "likes": one_by_one(user.likes.values("post_id", "created_at")),
        "following": one_by_one(user.following.values("followed_id", "created_at")),
        "founded_groups": one_by_one(user.founded_groups.values("id", "name", "description", "created_at")),
        "invitations": one_by_one(user.invitations.values("group_id", "inviter_id", "created_at")),
    }


def erase(user: User) -> None:
    """Undoes what they did, which takes back its notifications. Their groups lose the description."""
    for post in one_by_one(user.posts.all()):
        posts.remove_post(post=post)
        bulk.finish(post.room_id)
    for comment in one_by_one(user.comments.select_related("post")):
        posts.remove_comment(comment=comment)
        bulk.finish(comment.room_id)
    for like in one_by_one(user.likes.select_related("post")):
        posts.unlike(user=user, post=like.post)
    for follow in one_by_one(user.following.select_related("followed")):
        follows.unfollow(follower=user, followed=follow.followed)
    invited_to = Invitation.objects.filter(inviter=user).values("group")
    for group in one_by_one(
        Group.objects.filter(Q(room__in=user.memberships.values("room")) | Q(id__in=invited_to))
    ):
        alerts.invitations_withdrawn(user, group)
    update_in_batches(user.founded_groups.exclude(description=""), {"description": ""})
    for group in one_by_one(Group.objects.filter(room__memberships__user=user, room__being_deleted=False)):
        groups.leave(user=user, group=group)
