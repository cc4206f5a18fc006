"""Who knows whom. Whatever lets a user find, describe or reach another user asks here.

Anyone whom these leave out must get the same answer as an id that does not exist. The tables of the higher
apps are reached through the user's own relations, so that the whole rule stays in this file.
"""

from collections import defaultdict
from collections.abc import Collection

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import User
from core.db.sql import among

# This filters memberships. Users fill chats themselves, so a chat must not widen whom its members can reach.
_INTRODUCES = Q(room__visibility="members") & ~Q(room__key__startswith="chat:")


def everyone_is_known() -> bool:
    return bool(settings.BELFRY_DIRECTORY == "everyone")


def known_to(user: User) -> QuerySet[User]:
    """Returns the active users whom this one may find and start a chat with, and the user too."""
    active = User.objects.filter(is_active=True)
    return active if everyone_is_known() else active.filter(Q(id=user.id) | shares_a_room_with(user))


def visible_to(user: User) -> QuerySet[User]:
    """Returns those whose name and picture the user may see, and whom they may therefore block or report by
    name.
    """
    if everyone_is_known():
        return User.objects.all()
    in_a_chat = user.chat_memberships.filter(chat__members__user=OuterRef("id"))
    return User.objects.filter(
        Q(id=user.id)
        | shares_a_room_with(user)
        | Exists(in_a_chat)
        | Q(id__in=user.blocks.filter(was_visible=True).values("blocked"))
        | Q(id__in=user.notifications.filter(actor__isnull=False).values("actor"))
    )


def shares_a_room_with(user: User, *, other: str = "id") -> Exists:
    """Returns whether the user whose id is in the field `other` is in a members-only room with this one."""
    return Exists(user.memberships.filter(_INTRODUCES, room__memberships__user=OuterRef(other)))


def rooms_in_common(user_ids: Collection[str], other_ids: Collection[str]) -> dict[str, set[str]]:
    """Returns the members-only rooms of two groups of users.

    A user of one group knows a user of the other if their sets have a room in common.
    """
    memberships = User.memberships.field.model._default_manager.filter(_INTRODUCES)
    theirs = memberships.filter(user__in=among(user_ids)).values("room")
    found = memberships.filter(user__in=among({*user_ids, *other_ids}), room__in=theirs)
    rooms = defaultdict(set)
    for user_id, room in found.values_list("user", "room"):
        rooms[user_id].add(room)
    return dict(rooms)
