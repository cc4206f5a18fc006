"""What the site's views share."""

from django.http import HttpRequest, HttpResponseRedirect, QueryDict
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from accounts.models import User
from core import limits


def reader(request: HttpRequest) -> User:
    """The user of a view that requires a login."""
    assert isinstance(request.user, User)
    return request.user


def posted(request: HttpRequest) -> QueryDict | None:
    """Binds a form only when it was sent."""
    return request.POST if request.method == "POST" else None


def go_back(request: HttpRequest, otherwise: str) -> HttpResponseRedirect:
    """To the form's `next`, if that is a page of this site."""
    target = request.POST.get("next", "")
    is_ours = target.startswith("/") and target.isprintable()
    if is_ours and url_has_allowed_host_and_scheme(target, allowed_hosts=None):
        return HttpResponseRedirect(target)
    return HttpResponseRedirect(reverse(otherwise))


def spend_hourly(name: str, per_hour: int, who: str) -> None:
    limits.spend(limits.Limit(name, per_hour, per_hour / 3600), who)
