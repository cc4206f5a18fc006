from accounts.models import User
from community.models import Group
from community.services import follows, groups, posts
from core.jsontext import Json


def export(user: User) -> Json:
    return {
        "posts": list(user.posts.values("id", "group_id", "text", "created_at")),
        "comments": list(user.comments.values("id", "post_id", "parent_id", "text", "created_at")),
        "likes": list(user.likes.values("post_id", "created_at")),
        "following": list(user.following.values("followed_id", "created_at")),
        "founded_groups": list(user.founded_groups.values("id", "name", "description", "created_at")),
        "invitations": list(user.invitations.values("group_id", "inviter_id", "created_at")),
    }


def erase(user: User) -> None:
    """Undoes what they did, which takes back its notifications. Groups that they founded live on."""
    for post in user.posts.all():
        posts.remove_post(post=post)
    for comment in user.comments.select_related("post"):
        posts.remove_comment(comment=comment)
    for like in user.likes.select_related("post"):
        posts.unlike(user=user, post=like.post)
    for follow in user.following.select_related("followed"):
        follows.unfollow(follower=user, followed=follow.followed)
    for group in Group.objects.filter(room__memberships__user=user):
        groups.leave(user=user, group=group)
