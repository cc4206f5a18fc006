"""Chat's refusals in the reader's language. The script gets them too, since the API answers it in English."""

from django.conf import settings
from django.utils.translation import gettext as _

from accounts.pages import refusals as general
from chat.services.members import Unwelcome
from chat.services.strangers import RefusesStrangers
from core.errors import Problem


def refusals() -> dict[str, str]:
    """Returns the wording of each refusal, by its code."""
    return {
        **general.refusals(),
        "blocked": _("You cannot message this person."),
        "not_accepting": _("You cannot message this person."),
        "not_a_request": _("You have accepted this chat already."),
        "chat_closed": _("The other person's account is gone."),
        "frozen": _("This chat has been closed. You can still read it."),
        "managed": _("Only the service that started this chat can change its members and name."),
        "key_required": _("Chats are started for you here. You cannot start one or add people."),
        "owner_required": _("Only an owner of the group may do this."),
        "last_owner": _("A group needs an owner. Make someone else one first."),
        "member_not_found": _("This person is no longer in the group."),
        "unknown_user": _("One of these people cannot be found. Choose again."),
        "too_many_members": _("A group has at most %(count)s members.")
        % {"count": settings.BELFRY_CHAT_MAX_MEMBERS},
        "empty_message": _("Write something, or attach a file."),
        "message_too_long": _("At most %(count)s characters. Split the message.")
        % {"count": settings.BELFRY_CHAT_MAX_LENGTH},
        "message_deleted": _("This message has been deleted."),
        "sender_required": _("You can do this only with your own messages."),
        "edit_window_closed": _("It is too late to edit this message. Send a new one."),
        "too_many_edits": _("This message has been edited too often. Send a new one."),
        "delete_window_closed": _(
            "It is too late to delete this for everyone. You can delete it for yourself."
        ),
        "too_many_reactions": _("This message has no room for another emoji. Pick one it has."),
        "action_taken": _("You have chosen already."),
        "stream_open": _("This message is still being written."),
        "chat_not_found": _("You are no longer in this chat"),
        "file_lost": _("The browser did not keep a file. Retry sends the message without it."),
        "too_many_unsent_files": _("Send or remove the files that you have uploaded first."),
    }


def reason(problem: Problem) -> str:
    if isinstance(problem, Unwelcome | RefusesStrangers):
        return problem.message  # it names the person
    return refusals().get(problem.code) or general.reason(problem)
