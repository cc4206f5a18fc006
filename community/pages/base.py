"""What all the community's pages share."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from accounts.pages.base import posted_next, wants_fragment
from accounts.pages.refusals import reason
from core.errors import Invalid, Problem
from core.http.paths import under_prefix
from core.throttling import limits, rates

View = Callable[..., HttpResponse]

PAGE_SIZE = 20


class Request(HttpRequest):
    user: User


class Page(NamedTuple):
    rows: list[Any]
    older: UUID | None


def page(view: View) -> View:
    return _when_on(require_safe(login_required(view)))


def action(change: Callable[..., str | HttpResponse | None]) -> View:
    """Makes the view that a form posts to.

    `change` returns where to go next, or nothing to stay. A refusal loses no text.
    """

    @wraps(change)
    def view(request: Request, **ids: Any) -> HttpResponse:
        if not request.user.is_authenticated:
            # Logging in leads to the form's page, because the form's target answers only a POST.
            return redirect_to_login(_back(request))
        by_script = wants_fragment(request)
        try:
            limits.spend(rates.community(), request.user.id)
            destination = change(request, **ids)
        except Problem as problem:
            if by_script:
                raise
            if "text" in request.POST:
                context = {"problem": problem, "text": request.POST["text"], "back": _back(request)}
                return render(request, "community/try_again.html", context, status=problem.status)
            if problem.status == 404:
                raise
            messages.error(request, reason(problem))
            destination = None
        if isinstance(destination, HttpResponse):
            return destination
        return HttpResponse(status=204) if by_script else redirect(destination or _back(request))

    return _when_on(require_POST(view))


def newest(request: Request, rows: QuerySet[Any]) -> Page:
    """Ids begin with the time, so they order rows, and stay good as a cursor when their row is deleted."""
    if before := request.GET.get("before"):
        try:
            rows = rows.filter(id__lt=UUID(before))
        except ValueError:
            raise Invalid.field("before", "This is not an id.") from None
    fetched = list(rows.order_by("-id")[: PAGE_SIZE + 1])
    return Page(fetched[:PAGE_SIZE], fetched[PAGE_SIZE - 1].id if len(fetched) > PAGE_SIZE else None)


def _back(request: HttpRequest) -> str:
    return posted_next(request) or under_prefix("/")


def _when_on(view: View) -> View:
    @wraps(view)
    def checked(request: HttpRequest, **ids: Any) -> HttpResponse:
        if settings.BELFRY_COMMUNITY:
            return view(request, **ids)
        if request.path_info == "/":
            return redirect("inbox")
        raise Http404

    return checked
