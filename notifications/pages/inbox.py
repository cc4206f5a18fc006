"""The inbox page, and the list that it and the bell fetch again when something changes."""

from contextlib import suppress
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_POST, require_safe

from accounts.models import User
from accounts.pages.base import go_back, posted_text, reader, wants_fragment
from core.api import paging
from core.errors import Invalid, NotFound
from core.text import link_schemes
from core.text.jsontext import Json
from notifications import catalog, categories, destinations, selectors, services
from notifications.engine import quiet
from notifications.models import State
from notifications.pages import rows
from notifications.pages.tenants import tenant_in

_VIEWS = {
    "all": _("All"),
    "unread": _("Unread"),
    "snoozed": _("Snoozed"),
    "held": _("Held"),
    "archived": _("Archived"),
}
_ROWS_A_PAGE = 30
_ROWS_UNDER_THE_BELL = 10


class _Redirect(HttpResponseRedirect):
    @property
    def allowed_schemes(self) -> list[str]:  # type: ignore[override]
        return link_schemes.schemes()


@login_required
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    if "banner" in request.GET:
        return render(request, "inbox/quiet.html", _quiet(reader(request)))
    context = _list(request)
    if wants_fragment(request):
        return render(request, "inbox/list.html", context)
    types = categories.with_listing(catalog.all_types(locale=reader(request).locale))
    context |= {
        "views": _VIEWS,
        "tenants": selectors.tenants_of(reader(request)),
        "types": [declared for key, declared in types.items() if declared.listed and key != catalog.MESSAGE],
        "type_label": types[context["type"]].label if context["type"] in types else context["type"],
        **_quiet(reader(request)),
    }
    return render(request, "inbox/page.html", context)


@login_required
@require_POST
def act(request: HttpRequest, notification_id: UUID) -> HttpResponse:
    user, action = reader(request), request.POST.get("action", "")
    if "choice" in request.POST:
        services.take_action(
            user=user, notification_id=notification_id, action=posted_text(request, "choice")
        )
        return _done(request)
    note = ""
    # Another tab, or a retraction, may have removed it already.
    with suppress(NotFound):
        notification = selectors.notification_for(user, notification_id)
        members = request.GET.get("members", "")
        rows.perform(user=user, notification=notification, members=members, action=action)
        note = str(_("Muted. You can undo this in the settings.")) if action == "mute" else ""
    return _done(request, note)


@login_required
@require_GET
def follow(request: HttpRequest, notification_id: UUID) -> HttpResponse:
    """This is a link and not a form, so that it opens in a new tab and may lead to the adopter's own site."""
    user = reader(request)
    try:
        notification = selectors.notification_for(user, notification_id)
    except NotFound:
        messages.info(request, _("That notification was removed."))
        return redirect("inbox")
    if "prefetch" in request.headers.get("Sec-Purpose", ""):
        raise NotFound  # A failed prefetch is thrown away, so the click itself still comes here.
    members = request.GET.get("members", "")
    rows.perform(user=user, notification=notification, members=members, action="read")
    shown = selectors.describe(notification, locale=user.locale)
    tenant = destinations.sites_of([shown["tenant"]]).get(shown["tenant"])
    return _Redirect(destinations.for_own_site(shown["url"] or "", tenant) or reverse("inbox"))


@login_required
@require_POST
def read_all(request: HttpRequest) -> HttpResponse:
    seq = _number(request.POST.get("up_to_seq", ""))
    if seq is None:
        raise Invalid.field("up_to_seq", "Give the seq of the list that was shown.")
    types = [posted_text(request, "type")] if request.POST.get("type") else []
    services.mark_all_read(user=reader(request), up_to_seq=seq, types=types, tenant=tenant_in(request.POST))
    return _done(request)


@login_required
@require_POST
def seen(request: HttpRequest) -> HttpResponse:
    services.mark_seen(user=reader(request))
    return _done(request)


def _quiet(user: User) -> Json:
    preference = selectors.preference_of(user)
    until = quiet.hold(preference, user.timezone, timezone.now())[1]
    return {"quiet_until": until, "in_app_off": not preference.in_app_enabled}


def _list(request: HttpRequest) -> Json:
    query = request.GET
    view = query.get("view", "")
    view = view if view in _VIEWS else "all"
    type_key, grouped, compact = query.get("type", ""), query.get("grouped") != "no", "compact" in query
    wanted = min(max(_number(query.get("rows", "")) or 0, _ROWS_A_PAGE), paging.MAX_LIMIT)
    found = selectors.inbox_page(
        reader(request),
        state=view if view in State.values else State.VISIBLE,
        unread=True if view == "unread" else None,
        types=[type_key] if type_key else [],
        tenant=tenant_in(query),
        grouped=grouped,
        limit=_ROWS_UNDER_THE_BELL if compact else wanted,
        cursor=query.get("cursor"),
    )
    tenants = selectors.tenant_names({notification["tenant"] for notification in found.results})
    sites = destinations.sites_of(shown["tenant"] for shown in found.results if shown["actions"])
    following = query.copy()
    following.pop("rows", None)
    following["cursor"] = found.cursor or ""
    return {
        "items": [
            rows.row(shown, only_unread=view == "unread", tenants=tenants, site=sites.get(shown["tenant"]))
            for shown in found.results
        ],
        "next_url": f"{request.path}?{following.urlencode()}" if found.cursor and not compact else "",
        "seq": str(found.seq),
        "view": view,
        "type": type_key,
        "tenant": tenant_in(query) or "",
        "grouped": grouped,
        "compact": compact,
    }


def _number(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None


def _done(request: HttpRequest, note: str = "") -> HttpResponse:
    if wants_fragment(request):
        return HttpResponse(note, content_type="text/plain; charset=utf-8")
    if note:
        messages.success(request, note)
    return go_back(request, "inbox")
