"""The answers to a stranger's chat request."""

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts import services
from accounts.pages.base import reader
from chat import actions
from chat.models import Chat
from chat.pages.base import button, chat_url
from chat.selectors.access import member_of


def _block(request: HttpRequest, chat: Chat) -> None:
    """Declines the request, and blocks whoever made it."""
    user = reader(request)
    if asker := member_of(chat, user).asked_by:
        services.block(blocker=user, blocked=asker)
        messages.success(request, _("You have blocked this person."))
    actions.DECLINE.run(user, chat, {})


accept = button(actions.ACCEPT, back=chat_url)
decline = button(actions.DECLINE, back=chat_url, then="chat:requests")
block = button(actions.DECLINE, act=_block, back=chat_url, then="chat:requests")
