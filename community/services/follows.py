from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import either_blocks
from community import alerts
from community.models import Follow
from core.db.transactions import atomic
from core.errors import Forbidden, Invalid


@atomic
def follow(*, follower: User, followed: User) -> None:
    if follower == followed:
        raise Invalid(_("You cannot follow yourself."))
    if either_blocks(follower.id, followed.id):
        raise Forbidden(_("You cannot follow this person."), code="blocked")
    if Follow.objects.get_or_create(follower=follower, followed=followed)[1]:
        alerts.followed(follower, followed)


@atomic
def unfollow(*, follower: User, followed: User) -> None:
    if follower.following.filter(followed=followed).delete()[0]:
        alerts.unfollowed(follower, followed)
