"""What the site's views share."""

from collections.abc import Sequence
from typing import TypeVar

from django.conf import settings
from django.contrib import messages
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponseRedirect, QueryDict
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy

from accounts.models import User
from core.api import paging
from core.errors import Invalid
from core.text.jsontext import is_storable

M = TypeVar("M", bound=Model)

SAVED = gettext_lazy("Your changes are saved.")


def reader(request: HttpRequest) -> User:
    """Returns the user of a view that requires a login."""
    assert isinstance(request.user, User)
    return request.user


def posted(request: HttpRequest) -> QueryDict | None:
    """Binds a form only when it was sent."""
    return request.POST if request.method == "POST" else None


def posted_text(request: HttpRequest, name: str) -> str:
    """Returns the value of a button, which needs no form of its own."""
    value = request.POST.get(name, "")
    if not (value and is_storable(value)):
        raise Invalid.field(name, "Give it as text.")
    return value


def newest_page(
    request: HttpRequest, rows: QuerySet[M], order: Sequence[str] = ("-id",)
) -> tuple[list[M], str | None]:
    return paging.page(rows, order=order, limit=paging.DEFAULT_LIMIT, cursor=request.GET.get("cursor"))


def wants_fragment(request: HttpRequest) -> bool:
    """Returns whether the page's script made the request, and so wants only the part that changes."""
    return "X-Fragment" in request.headers


def posted_next(request: HttpRequest) -> str | None:
    """Returns the form's `next`, if that is a page of this site."""
    target = request.POST.get("next", "")
    is_ours = target.startswith("/") and target.isprintable()
    return target if is_ours and url_has_allowed_host_and_scheme(target, allowed_hosts=None) else None


def go_back(request: HttpRequest, otherwise: str) -> HttpResponseRedirect:
    return HttpResponseRedirect(posted_next(request) or reverse(otherwise))


def after_logout(request: HttpRequest, farewell: str) -> HttpResponseRedirect:
    """Answers a logout, so that drafts and unsent messages do not wait for whoever uses this browser next."""
    messages.success(request, farewell, extra_tags="logged-out")
    # The header empties a whole origin, which under a prefix is the adopter's. There forget.js does it alone.
    headers = {} if settings.BELFRY_URL_PREFIX else {"Clear-Site-Data": '"storage"'}
    return HttpResponseRedirect(reverse("login"), headers=headers)
