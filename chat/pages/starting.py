"""Choosing people: for a new chat, or to add to a group."""

from collections.abc import Callable
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.pages.base import reader
from accounts.people.acquaintances import known_to
from accounts.people.mentions import user_named
from accounts.people.search import named_like
from accounts.selectors import describe_for
from chat import actions
from chat.models import MAX_TITLE_LENGTH, Chat, Member
from chat.pages.base import performs, render_pane, require_may_gather
from chat.pages.chat_rows import chat_row
from chat.pages.details import details_url
from chat.pages.refusals import reason
from chat.selectors.access import chat_for
from chat.services import guards
from core.errors import Invalid, Problem
from core.text.jsontext import UNSTORABLE_TEXT, Json, is_storable

_MOST_OFFERED = 30


@performs(actions.CREATE)
@login_required
def new_chat(request: HttpRequest) -> HttpResponse:
    user, title = reader(request), request.POST.get("title", "")

    def start(user_ids: list[str]) -> str:
        actions.CREATE.spend(user)
        chat = actions.CREATE.run(user, None, {"members": user_ids, "title": title}).shown
        assert chat is not None
        return reverse("chat:chat", args=[chat["id"]])

    return _choose(request, "new", start, None, {"title": title, "max_title": MAX_TITLE_LENGTH})


@performs(actions.MEMBERS)
@login_required
def add_members(request: HttpRequest, chat_id: UUID) -> HttpResponse:
    user = reader(request)
    chat = chat_for(user, chat_id)
    guards.require_owner(chat, user)

    def add(user_ids: list[str]) -> str:
        actions.MEMBERS.spend(user)
        actions.MEMBERS.run(user, chat, {"add": user_ids})
        return details_url(chat)

    return _choose(request, "add", add, chat, {"chat": chat_row(user, chat)})


@login_required
def people(request: HttpRequest) -> HttpResponse:
    """Gives the page's script the people who match, as someone types a name."""
    require_may_gather(request)
    user, query = reader(request), request.GET.get("q", "")
    chat = chat_for(user, request.GET["chat"]) if request.GET.get("chat") else None
    found = describe_for(user, find_people(user, query, chat))
    return render(request, "messenger/people.html", {"people": found, "query": query})


def find_people(user: User, query: str, outside: Chat | None) -> list[User]:
    """An exact username comes first, and then those who are in a chat with the user."""
    query = query.strip().removeprefix("@")
    others = known_to(user).exclude(id=user.id)
    if outside:
        others = others.exclude(chat_memberships__chat=outside)
    exact = [found] if query and (found := user_named(query, others)) else []
    named = others.filter(named_like(query)).order_by("username")
    companions = Member.objects.filter(chat__in=user.chat_memberships.values("chat")).values("user")
    familiar = named.filter(id__in=companions)[:_MOST_OFFERED]
    return list(dict.fromkeys([*exact, *familiar, *named[:_MOST_OFFERED]]))[:_MOST_OFFERED]


def _choose(
    request: HttpRequest, page: str, finish: Callable[[list[str]], str], chat: Chat | None, context: Json
) -> HttpResponse:
    """The form's Find button shows it again with other people, and keeps those who are ticked."""
    require_may_gather(request)
    user_ids, query = request.POST.getlist("user"), request.POST.get("q", "")
    if not all(map(is_storable, [query, *user_ids])):
        raise Invalid(UNSTORABLE_TEXT)
    error, status = "", 200
    if request.method == "POST" and "find" not in request.POST:
        try:
            if not user_ids:
                raise Invalid(_("Choose at least one person."))
            return HttpResponseRedirect(finish(user_ids))
        except Problem as problem:
            error, status = reason(problem), problem.status
    chosen = list(known_to(reader(request)).filter(id__in=user_ids).order_by("username"))
    found = list(dict.fromkeys([*chosen, *find_people(reader(request), query, chat)]))
    offered = describe_for(reader(request), found)
    context = {**context, "people": offered, "chosen": user_ids, "query": query, "error": error}
    return render_pane(request, page, context, status=status)
