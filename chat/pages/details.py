"""A chat's members and settings."""

from functools import partial
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts.pages.base import reader
from chat import actions
from chat.models import MAX_TITLE_LENGTH, Chat, Role
from chat.pages.base import button, render_pane
from chat.pages.chat_rows import chat_row
from chat.selectors.access import chat_for
from chat.selectors.describing import describe_members
from core.api import paging


def details_url(chat: Chat) -> str:
    return reverse("chat:details", args=[chat.id])


@login_required
def show(request: HttpRequest, chat_id: UUID) -> HttpResponse:
    user = reader(request)
    chat = chat_for(user, chat_id)
    row = chat_row(user, chat)
    members, cursor = paging.page(
        chat.members.select_related("user"),
        order=["id"],
        limit=paging.DEFAULT_LIMIT,
        cursor=request.GET.get("cursor"),
    )
    context = {
        "chat": row,
        "members": describe_members(members, user),
        "cursor": cursor,
        "may_change": row["role"] == Role.OWNER and not chat.frozen,
        "max_title": MAX_TITLE_LENGTH,
    }
    return render_pane(request, "details", context)


_button = partial(button, back=details_url)

rename = _button(actions.UPDATE, lambda form: {"title": form.get("title")})
mute = _button(actions.UPDATE, lambda form: {"muted": form.get("muted") == "on"})
archive = _button(actions.UPDATE, lambda form: {"archived": form.get("archived") == "on"})
remove = _button(actions.MEMBERS, lambda form: {"remove": form.getlist("user")})
set_role = _button(actions.ROLE, lambda form: {"user_id": form.get("user"), "role": form.get("role")})
leave = _button(actions.LEAVE, then="chat:home")
