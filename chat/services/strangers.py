"""Chats that a stranger starts with someone, or adds them to: allowed, refused, or a request.

A stranger gets this far only where the directory has everyone.
"""

from collections.abc import Collection

from django.db.models import Exists, F, OuterRef, Q
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.people.acquaintances import shares_a_room_with
from chat import events
from chat.models import Acceptance, Chat, Decline, Member, Message, Standing
from chat.selectors.access import member_of
from core.db.sql import among
from core.db.transactions import atomic
from core.errors import Forbidden
from notifications.models import Preference, Strangers
from realtime.events import log
from realtime.models import Membership
from realtime.names import user_room


class NotAccepting(Forbidden):
    code = "not_accepting"
    message = "This person does not accept chats from you."


class RefusesStrangers(NotAccepting):
    """Someone who is to be added. The message names them."""


def who_must_be_asked(actor: User, user_ids: Collection[str]) -> set[str]:
    """Returns those for whom the chat is a request. Raises NotAccepting if anyone refuses it.

    Whoever has declined one request from the actor refuses the next. Ask before admitting them, which may
    turn a group that they once wrote in into a chat of two.
    """
    declined = Exists(Decline.objects.filter(user=OuterRef("user"), other=actor))
    preferences = Preference.objects.filter(user__in=among(user_ids)).annotate(declined=declined)
    wary = preferences.filter(~Q(strangers=Strangers.ALLOW) | Q(declined=True))
    pairs = actor.chat_memberships.filter(chat__room__member_count=2)
    written = Message.objects.filter(chat__in=pairs.values("chat"), chat__members__user=F("sender"))
    to_strangers = wary.exclude(user=actor).filter(
        ~shares_a_room_with(actor, other="user"),
        ~Exists(written.filter(sender=OuterRef("user"))),
        ~Exists(Acceptance.objects.filter(user=OuterRef("user"), other=actor)),
    )
    choices = {
        user_id: Strangers.REFUSE if has_declined else choice
        for user_id, choice, has_declined in to_strangers.values_list("user", "strangers", "declined")
    }
    if refusing := [user_id for user_id, choice in choices.items() if choice == Strangers.REFUSE]:
        name = User.objects.get(id=min(refusing))
        raise RefusesStrangers(_("%(name)s does not accept chats from you.") % {"name": name})
    return set(choices)


def ask(chat: Chat, user_ids: Collection[str], *, asker: User) -> None:
    """Makes the chat a request to these users, in the transaction that admits them."""
    if user_ids:
        chat.members.filter(user__in=among(user_ids)).update(standing=Standing.ASKED, asked_by=asker)
        Membership.objects.filter(room=chat.room_id, user__in=among(user_ids)).update(pending=True)


def note_decline(member: Member) -> None:
    """Call it when a member turns down or leaves a chat, which may be a request."""
    if member.standing != Standing.JOINED and member.asked_by_id:
        Decline.objects.get_or_create(user_id=member.user_id, other_id=member.asked_by_id)


@atomic
def accept(*, user: User, chat: Chat) -> None:
    """Whoever asked is no stranger from then on. For a chat that is no request, it changes nothing."""
    seq = log.lock([chat.room_id, user_room(user.id)])[chat.room_id].seq
    member = member_of(chat, user)
    if member.standing == Standing.JOINED:
        return
    if member.asked_by_id:
        Acceptance.objects.get_or_create(user=user, other_id=member.asked_by_id)
        Decline.objects.filter(user=user, other=member.asked_by_id).delete()
    Member.objects.filter(id=member.id).update(standing=Standing.JOINED, asked_by=None)
    Membership.objects.filter(room=chat.room_id, user=user).update(pending=False)
    log.append([events.added(chat, user.id, seq), events.updated(chat, user.id)])
