"""A chat's members and settings."""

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


@button(actions.UPDATE, back=details_url)
def rename(request: HttpRequest, chat: Chat) -> None:
    actions.UPDATE.run(reader(request), chat, {"title": request.POST.get("title")})


@button(actions.UPDATE, back=details_url)
def mute(request: HttpRequest, chat: Chat) -> None:
    actions.UPDATE.run(reader(request), chat, {"muted": request.POST.get("muted") == "on"})


@button(actions.UPDATE, back=details_url)
def archive(request: HttpRequest, chat: Chat) -> None:
    actions.UPDATE.run(reader(request), chat, {"archived": request.POST.get("archived") == "on"})


@button(actions.MEMBERS, back=details_url)
def remove(request: HttpRequest, chat: Chat) -> None:
    actions.MEMBERS.run(reader(request), chat, {"remove": request.POST.getlist("user")})


@button(actions.ROLE, back=details_url)
def set_role(request: HttpRequest, chat: Chat) -> None:
    body = {"user_id": request.POST.get("user"), "role": request.POST.get("role")}
    actions.ROLE.run(reader(request), chat, body)


@button(actions.LEAVE, back=details_url)
def leave(request: HttpRequest, chat: Chat) -> str:
    actions.LEAVE.run(reader(request), chat, {})
    return reverse("chat:home")
