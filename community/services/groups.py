"""Groups. Their members are the members of their rooms, so leaving one ends access everywhere at once."""

from contextlib import suppress
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import either_blocks
from community import alerts
from community.models import GROUPS_ROOM, Group, Invitation, Post
from community.selectors import found, groups_for, invitations_for, is_member, members_of, open_invitations
from community.services.posts import clear_some
from core.background import bulk
from core.db.batches import delete_some
from core.db.transactions import atomic
from core.errors import Forbidden, Invalid
from core.ids import new_id
from core.text.jsontext import Json
from notifications.models import Notification
from realtime.models import Room
from realtime.services.access import NoSuchRoom
from realtime.services.rooms import change_members, define_room, delete_room, publish_event

_POSTS_AT_ONCE = 10


def open_list() -> None:
    """Defines the room of the list of groups, so that a page can wait for the very first group."""
    if not Room.objects.filter(key=GROUPS_ROOM).exists():
        define_room(room=GROUPS_ROOM, visibility="public")


@atomic
def create_group(*, founder: User, name: str, description: str = "", private: bool = False) -> Group:
    room = f"group:{(group_id := new_id())}"
    define_room(room=room, visibility="members" if private else "public")
    change_members(room=room, add=[founder.id])
    if not private:
        open_list()
        publish_event(room=GROUPS_ROOM, event="group:created", data={"id": str(group_id)})
    return Group.objects.create(
        id=group_id, room_id=room, name=name, description=description, founder=founder
    )


@atomic
def invite(*, inviter: User, group: Group, invitee: User) -> None:
    if not is_member(inviter, found(_lock(group.id))):
        raise Forbidden(_("Join the group to invite others."))
    if is_member(invitee, group):
        raise Invalid(_("%(name)s is already a member.") % {"name": invitee})
    if either_blocks(inviter.id, invitee.id):
        raise Forbidden(_("You cannot invite this person."), code="blocked")
    if earlier := group.invitations.filter(invitee=invitee).first():
        if is_member(earlier.inviter, group) and alerts.still_asks(earlier):
            return
        withdraw(invitation=earlier)
    alerts.invited(inviter, group, group.invitations.create(invitee=invitee, inviter=inviter))


@atomic
def join(*, user: User, group_id: UUID) -> Group:
    """Adds the user to a group.

    A private group is found only by its members and those whom they have invited.
    """
    group = found(_lock(group_id))
    invitation = open_invitations().filter(group=group, invitee=user).first()
    if invitation is None:
        found(groups_for(user).filter(id=group_id))
    if change_members(room=group.room_id, add=[user.id]).added:
        publish_event(room=group.room_id, event="group:joined", data={"id": str(group.id)})
        alerts.joined(user, group, invitation)
    _end_invitation(user, group_id, alerts.ACCEPT)
    return group


@atomic
def decline(*, user: User, group_id: UUID) -> None:
    _end_invitation(user, group_id, alerts.DECLINE)


@atomic
def withdraw(*, invitation: Invitation) -> None:
    alerts.uninvited(invitation)
    invitation.delete()


@atomic
def uninvite(*, user: User, group: Group, invitee_id: str) -> None:
    withdraw(invitation=found(invitations_for(user, found(_lock(group.id))).filter(invitee=invitee_id)))


@atomic
def remove_member(*, user: User, group: Group, member_id: str) -> User:
    group = _as_founder(user, group)
    if not group.is_private:
        raise Invalid(_("Anyone can join a public group, so nobody can be removed from it."))
    member = found(members_of(group).exclude(id=user.id).filter(id=member_id))
    leave(user=member, group=group)
    return member


@atomic
def hand_over(*, user: User, group: Group, member_id: str) -> User:
    group = _as_founder(user, group)
    heir = found(members_of(group).filter(id=member_id, is_active=True))
    Group.objects.filter(id=group.id).update(founder=heir)
    publish_event(room=group.room_id, event="group:handed_over", data={"id": str(group.id)})
    return heir


def _as_founder(user: User, group: Group) -> Group:
    current = found(_lock(group.id))
    if current.founder_id != user.id:
        raise Forbidden(_("Only the group's founder can do this."))
    return current


def on_acted(notification: Notification, action: str) -> None:
    """Does what a backend would do when the webhook `notification.action` comes."""
    if notification.type != "group_invite":
        return
    for invitation in Invitation.objects.filter(invitee=notification.user_id).select_related("invitee"):
        if alerts.key_of(invitation) == notification.content.cancel_key:
            answer = join if action == alerts.ACCEPT else decline
            answer(user=invitation.invitee, group_id=invitation.group_id)


def _end_invitation(user: User, group_id: UUID, action: str) -> None:
    for invitation in user.invitations.filter(group=group_id):
        user.invitations.filter(id=invitation.id).delete()
        alerts.answered(invitation, action)


@atomic
def leave_unless_last(*, user: User, group: Group) -> bool:
    """Leaves the group.

    It returns False, and changes nothing, if a private group would have no member left.
    """
    current = found(_lock(group.id))
    if current.is_private and current.room.member_count == 1 and is_member(user, current):
        return False
    leave(user=user, group=current)
    return True


def on_block_changed(blocker_id: str, blocked_id: str) -> None:
    Invitation.objects.filter(
        invitee=blocker_id, inviter=blocked_id, inviter__blocked_by__blocker=blocker_id
    ).delete()


@atomic
def leave(*, user: User, group: Group) -> None:
    """Ends a membership and the invitations that the member gave. A private group gets a new founder."""
    current = _lock(group.id).first()
    if not (current and change_members(room=group.room_id, remove=[user.id]).removed):
        return
    publish_event(room=group.room_id, event="group:left", data={"id": str(group.id)})
    alerts.left(user, group)
    if group.invitations.filter(inviter=user).delete()[0]:
        alerts.invitations_withdrawn(user, group)
    if current.is_private and current.founder_id == user.id:
        staying = current.room.memberships.order_by("-user__is_active", "created_at")
        Group.objects.filter(id=group.id).update(founder=staying.values_list("user", flat=True).first())


def delete_group(*, user: User, group: Group) -> None:
    if group.founder_id != user.id:
        raise Forbidden(_("Only its founder can delete a group."))
    remove_group(group=group)


@atomic
def remove_group(*, group: Group) -> None:
    """Hides the group and its room at once. Its posts are deleted in parts."""
    if _lock(group.id):
        with suppress(NoSuchRoom):  # It has been removed already, and is still being cleared.
            delete_room(room=group.room_id)
        alerts.group_deleted(group)
        _clear_group.begin(group.room_id, {"id": group.id}, wait=0)


@bulk.kind("clear_group")
def _clear_group(state: Json) -> Json | None:
    size = settings.BELFRY_CHUNK_SIZE
    if delete_some(Invitation.objects.filter(group=state["id"]), size=size) == size:
        return state
    posts = list(Post.objects.filter(group=state["id"])[: _POSTS_AT_ONCE + 1])
    for post in posts[:_POSTS_AT_ONCE]:
        alerts.post_deleted(post)
        if not clear_some(post.id):
            return state
    if len(posts) > _POSTS_AT_ONCE:
        return state
    Group.objects.filter(id=state["id"]).delete()
    return None


def _lock(group_id: UUID) -> QuerySet[Group]:
    return Group.objects.select_for_update().filter(id=group_id)
