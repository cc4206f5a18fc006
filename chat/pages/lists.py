"""The list of chats."""

from typing import Literal

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.pages.base import reader
from accounts.people.acquaintances import known_to
from accounts.selectors import describe_for
from chat.pages.base import asked_ids, render_pane, require_may_gather
from chat.pages.chat_rows import CHATS_A_PAGE, chat_page, chat_rows
from chat.selectors.listing import ListRequest, page_of_chats
from chat.selectors.unread import chats_of
from chat.services.chats import pair_of


@login_required
def home(request: HttpRequest) -> HttpResponse:
    """With `?with=`, it opens the direct chat with that user. If there is none, it offers to start one."""
    user = reader(request)
    other_id = request.GET.get("with")
    if not other_id or other_id == user.id:
        return render_pane(request, "home", {"shows": "shows-list"})
    if member := user.chat_memberships.filter(chat__pair=pair_of([user.id, other_id])).first():
        return redirect("chat:chat", member.chat_id)
    require_may_gather(request)
    (person,) = describe_for(user, [get_object_or_404(known_to(user), id=other_id)])
    return render_pane(request, "greet", {"person": person})


@login_required
def set_aside(request: HttpRequest, name: Literal["archived", "requests"]) -> HttpResponse:
    """Shows one of the two lists of chats that the main list leaves out."""
    user, cursor = reader(request), request.GET.get("cursor")
    views, cursor = page_of_chats(
        ListRequest(user, CHATS_A_PAGE, cursor, archived=name == "archived", requests=name == "requests")
    )
    return render_pane(request, name, {name: chat_rows(user, views), "cursor": cursor})


@login_required
def rows(request: HttpRequest) -> HttpResponse:
    """Gives the page's script a page of the list, or the chats named by `id`."""
    user = reader(request)
    if "id" in request.GET:
        views = list(chats_of(user).filter(chat__in=asked_ids(request), archived=False))
        return render(request, "messenger/chats.html", {"chats": chat_rows(user, views)})
    return render(request, "messenger/chats.html", chat_page(user, cursor=request.GET.get("chats")))
