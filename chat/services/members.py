"""Who is in a group, and who owns it."""

from collections.abc import Collection, Sequence

from django.conf import settings
from django.utils.translation import gettext as _

from accounts.models import Block, User
from accounts.people.acquaintances import everyone_is_known, known_to
from chat import events
from chat.models import Chat, Member, NoticeKind, Role, Standing
from chat.selectors.access import chat_for, member_of
from chat.services import announcing, guards, notices, strangers, titles
from core.db import sql
from core.db.sql import among
from core.db.transactions import atomic
from core.errors import Conflict, Invalid, NotFound
from realtime.events import log
from realtime.services import rooms


class Unwelcome(guards.Blocked):
    """Someone who is to be added blocks the actor."""


@atomic
def change_members(
    *, actor: User | None, chat: Chat, add: Sequence[str] = (), remove: Sequence[str] = ()
) -> rooms.MemberChanges:
    """Makes all of the changes or none. Adding a member again, or removing a stranger, does nothing."""
    if both := set(add) & set(remove):
        raise Invalid.field("remove", f"{min(both)} is also in add.")
    seq = guards.lock(chat)
    chat_for(None, chat.id)  # It may have been deleted meanwhile.
    if actor and not add and set(remove) == {actor.id}:
        leaver = member_of(chat, actor)
        declines = leaver.standing != Standing.JOINED  # which even a frozen chat allows
        guards.require_changeable(chat, None if declines else actor)
        strangers.note_decline(leaver)
    else:
        guards.require_owner(chat, actor)
    if add:
        guards.require_may_gather(actor)
    if add and actor:
        guards.require_voice(chat, actor)  # A third member would end the silence of a chat of two.
    present = set(chat.members.filter(user__in=among([*add, *remove])).values_list("user", flat=True))
    joining = [user_id for user_id in dict.fromkeys(add) if user_id not in present]
    leaving = [user_id for user_id in dict.fromkeys(remove) if user_id in present]
    if joining:
        check_size(chat.members.count() + len(joining) - len(leaving), field="add")
        check_known(actor, joining, field="add")
        check_welcome(actor, joining)
        asked = strangers.who_must_be_asked(actor, joining) if actor else ()
        admit(chat, joining, seq=seq)
        titles.keep_from_newcomers(chat, joining)
        if actor:
            strangers.ask(chat, asked, asker=actor)
        announcing.added(chat, joining, seq=seq)
    if leaving:
        dismiss(chat, leaving)
    if joining or leaving:
        log.append([events.members_changed(chat)])
    if joining:
        notices.record(chat, NoticeKind.ADDED, actor=actor, user_ids=joining)
    if leaving:
        kind = NoticeKind.LEFT if actor and leaving == [actor.id] else NoticeKind.REMOVED
        notices.record(chat, kind, actor=actor, user_ids=leaving)
    if joining or leaving:
        keep_an_owner(chat)
    return rooms.MemberChanges(added=joining, removed=leaving, unknown=[])


def leave_chat(user: User, chat: Chat) -> None:
    change_members(actor=user, chat=chat, remove=[user.id])


@atomic
def decline(user: User, chat: Chat) -> None:
    """They leave a group. A direct chat leaves their lists, and the other can write in it no more."""
    guards.lock(chat, [user.id])
    member = member_of(chat, user)
    if member.standing == Standing.JOINED:
        raise Conflict("This chat is no request. Leave it, or block its sender.", code="not_a_request")
    if not chat.is_direct:
        leave_chat(user=user, chat=chat)
    elif member.standing == Standing.ASKED:
        Member.objects.filter(id=member.id).update(standing=Standing.DECLINED)
        strangers.note_decline(member)
        log.append([events.removed(chat, user.id)])


@atomic
def set_role(actor: User | None, chat: Chat, *, user_id: str, role: str) -> None:
    guards.lock(chat)
    guards.require_owner(chat, actor)
    member = chat.members.filter(user=user_id).first()
    if member is None:
        raise NotFound("This user is not in the chat. Add them first.", code="member_not_found")
    if member.role == role:
        return
    if chat.managed:
        raise Conflict("A managed chat has no owner.", code="managed")
    if role != Role.OWNER and chat.members.filter(role=Role.OWNER).count() == 1:
        raise Conflict("A group needs an owner. Make someone else one first.", code="last_owner")
    guards.lock(chat, [user_id])
    member.role = role
    member.save(update_fields=["role"])
    log.append([events.updated(chat, user_id), events.members_changed(chat)])
    notices.record(
        chat, NoticeKind.OWNER if role == Role.OWNER else NoticeKind.DEMOTED, actor=actor, user_ids=[user_id]
    )


def check_size(size: int, *, field: str) -> None:
    if size > settings.BELFRY_CHAT_MAX_MEMBERS:
        problem = f"A group has at most {settings.BELFRY_CHAT_MAX_MEMBERS} members."
        raise Invalid.field(field, problem, code="too_many_members")


def check_known(actor: User | None, user_ids: Collection[str], *, field: str) -> None:
    """This comes before any other check of these people, whose refusal would show that they exist."""
    people = known_to(actor) if actor else User.objects.filter(is_active=True)
    known = set(people.filter(id__in=among(user_ids)).values_list("id", flat=True))
    if unknown := [user_id for user_id in user_ids if user_id not in known]:
        problem = f"There is no active user {', '.join(unknown[:10])}"
        if actor and not everyone_is_known():
            problem += " who shares a members-only room with you"
        raise Invalid.field(field, f"{problem}.", code="unknown_user")


def check_welcome(actor: User | None, user_ids: Collection[str]) -> None:
    """Without this, a group of two would be a way around a block."""
    if actor and (block := Block.objects.filter(blocked=actor, blocker__in=among(user_ids)).first()):
        raise Unwelcome(_("You cannot add %(name)s to a chat.") % {"name": block.blocker})


def admit(chat: Chat, user_ids: Sequence[str], *, seq: int, owner_id: str | None = None) -> None:
    """Call it under the chat's lock. They can read what was said up to `seq`, but it is not unread."""
    rooms.change_members(room=chat.room_id, add=user_ids)
    sql.insert_all(
        Member,
        [
            {
                "chat_id": chat.id,
                "user_id": user_id,
                "read_seq": seq,
                "role": Role.OWNER if user_id == owner_id else Role.MEMBER,
            }
            for user_id in user_ids
        ],
    )


def dismiss(chat: Chat, user_ids: Sequence[str]) -> None:
    """Call it under the chat's lock."""
    rooms.change_members(room=chat.room_id, remove=user_ids)
    chat.members.filter(user__in=among(user_ids)).delete()
    announcing.removed(chat, user_ids)


def keep_an_owner(chat: Chat) -> None:
    """A group whose last owner has gone passes to its longest-standing member."""
    if chat.is_direct or chat.managed or chat.members.filter(role=Role.OWNER).exists():
        return
    if heir := chat.members.order_by("-user__is_active", "-standing", "id").first():
        guards.lock(chat, [heir.user_id])  # out of order, since only now is it known; a deadlock is retried
        heir.role = Role.OWNER
        heir.save(update_fields=["role"])
        log.append([events.updated(chat, heir.user_id)])
        notices.record(chat, NoticeKind.OWNER, user_ids=[heir.user_id])
