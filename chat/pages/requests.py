"""Strangers' chat requests."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts import services
from accounts.pages.base import reader
from chat import actions
from chat.models import Chat
from chat.pages.base import button, render_pane
from chat.pages.chat_rows import CHATS_A_PAGE, chat_rows
from chat.selectors.access import member_of
from chat.selectors.unread import page_of_chats


def _chat_url(chat: Chat) -> str:
    return reverse("chat:chat", args=[chat.id])


@login_required
def show(request: HttpRequest) -> HttpResponse:
    user = reader(request)
    views, cursor = page_of_chats(user, requests=True, limit=CHATS_A_PAGE, cursor=request.GET.get("cursor"))
    return render_pane(request, "requests", {"requests": chat_rows(user, views), "cursor": cursor})


@button(actions.ACCEPT, back=_chat_url)
def accept(request: HttpRequest, chat: Chat) -> None:
    actions.ACCEPT.run(reader(request), chat, {})


@button(actions.DECLINE, back=_chat_url)
def decline(request: HttpRequest, chat: Chat) -> str:
    actions.DECLINE.run(reader(request), chat, {})
    return reverse("chat:requests")


@button(actions.DECLINE, back=_chat_url)
def block(request: HttpRequest, chat: Chat) -> str:
    """Declines the request, and blocks whoever made it."""
    user = reader(request)
    if asker := member_of(chat, user).asked_by:
        services.block(blocker=user, blocked=asker)
        messages.success(request, _("You have blocked this person."))
    actions.DECLINE.run(user, chat, {})
    return reverse("chat:requests")
