"""What the messenger's views share."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.pages.base import reader, wants_fragment
from chat.actions import Action
from chat.models import Chat
from chat.pages.chat_rows import chat_page
from chat.pages.refusals import reason
from chat.pages.words import words
from chat.selectors.access import NoSuchChat, as_uuid, chat_for, message_for
from chat.services import guards
from core.api.paging import MAX_LIMIT
from core.errors import Invalid, Problem
from core.text.jsontext import Json

View = Callable[..., HttpResponse]


def render_pane(request: HttpRequest, name: str, context: Json, *, status: int = 200) -> HttpResponse:
    """Renders this template beside the list of chats. The page's script has that list already."""
    # A script's fetch must not use up a flash message that is meant for a page load.
    listed: Json = {"messages": []}
    if not wants_fragment(request):
        listed = chat_page(reader(request), cursor=request.GET.get("chats"))
    return render(
        request,
        f"messenger/{name}.html",
        {**listed, **context, "words": words(), "may_gather": settings.BELFRY_CHAT_USERS_CREATE},
        status=status,
    )


def asked_ids(request: HttpRequest) -> list[UUID]:
    given = request.GET.getlist("id")
    if len(given) > MAX_LIMIT:
        raise Invalid.field("id", f"At most {MAX_LIMIT} at once.")
    return [valid_id for valid_id in map(as_uuid, given) if valid_id]


def require_may_gather(request: HttpRequest) -> None:
    """Guards the pages on which people are chosen, with a refusal in the reader's language."""
    try:
        guards.require_may_gather(reader(request))
    except Problem as problem:
        problem.message = reason(problem)
        raise


def performs(action: Action) -> Callable[[View], View]:
    """Marks a view that spends from the action's limit, and runs it."""

    def mark(view: View) -> View:
        view.action = action  # type: ignore[attr-defined]
        return view

    return mark


def button(
    action: Action,
    body: Callable[[QueryDict], Json] = lambda form: {},
    *,
    back: Callable[[Any], str],
    then: str = "",
    act: Callable[[HttpRequest, Any], object] | None = None,
) -> View:
    """Makes a button's view, which runs the action with the `body` of its form, or calls `act` instead.

    It leads `back`, with any refusal, or on success to the route `then`. Both `back` and `act` get the chat
    or the message that the address names.
    """

    @performs(action)
    @login_required
    @require_POST
    def view(
        request: HttpRequest, chat_id: UUID | None = None, message_id: UUID | None = None
    ) -> HttpResponse:
        user = reader(request)
        subject = chat_for(user, chat_id) if chat_id else message_for(user, message_id)
        by_script, target = wants_fragment(request), then
        try:
            action.spend(user)
            if act:
                act(request, subject)
            else:
                action.run(user, subject, body(request.POST))
        except Problem as problem:
            problem.message, problem.fields, target = reason(problem), None, ""
            if by_script or isinstance(problem, NoSuchChat):
                raise
            messages.error(request, problem.message)
        return HttpResponse() if by_script else redirect(target or back(subject))

    return view


def chat_url(chat: Chat) -> str:
    return reverse("chat:chat", args=[chat.id])
