"""The inbox page, and the list that it and the bell fetch again when something changes."""

from collections.abc import Sequence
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
from notifications.pages import rows, undoing
from notifications.pages.tenants import tenant_in

_VIEWS = {
    "all": _("All"),
    "unread": _("Unread"),
    "snoozed": _("Snoozed"),
    "held": _("Held"),
    "archived": _("Archived"),
}
_COUNTED: dict[str, Json] = {
    "unread": {"unread": True},
    "snoozed": {"state": State.SNOOZED},
    "archived": {"state": State.ARCHIVED},
}
_NOTES = {
    "read": _("Marked as read."),
    "unread": _("Marked as unread."),
    "archive": _("Archived."),
    "restore": _("Moved to the inbox."),
    "snooze": _("Snoozed."),
    "mute": _("Muted."),
    "delete": _("Deleted."),
}
_MOST_COUNTED = 100  # A tab says 99+ beyond this.
_MOST_SELECTED = 200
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
        "views": [(name, label, context["counts"].get(name)) for name, label in _VIEWS.items()],
        "choices": rows.choices_in(context["view"] if context["view"] in State.values else State.VISIBLE),
        "most_selected": _MOST_SELECTED,
        "tenants": selectors.tenants_of(reader(request)),
        "types": [declared for key, declared in types.items() if declared.listed and key != catalog.MESSAGE],
        "type_label": types[context["type"]].label if context["type"] in types else context["type"],
        **_quiet(reader(request)),
    }
    return render(request, "inbox/page.html", context)


@login_required
@require_POST
def act(request: HttpRequest, notification_id: UUID) -> HttpResponse:
    user = reader(request)
    if "choice" in request.POST:
        services.take_action(
            user=user, notification_id=notification_id, action=posted_text(request, "choice")
        )
        return _done(request)
    # The dot is its own undo.
    chosen = {str(notification_id): request.GET.get("members", "")}
    return _perform(request, chosen, is_quiet=request.POST.get("action") in {"read", "unread"})


@login_required
@require_POST
def act_on_selected(request: HttpRequest) -> HttpResponse:
    selected = request.POST.getlist("selected")
    if not 0 < len(selected) <= _MOST_SELECTED:
        raise Invalid(_("Select between 1 and %(limit)d notifications.") % {"limit": _MOST_SELECTED})
    return _perform(request, dict(value.partition(":")[::2] for value in selected))


@login_required
@require_POST
def undo(request: HttpRequest) -> HttpResponse:
    undoing.undo(reader(request), posted_text(request, "undo"))
    return _done(request)


def _perform(request: HttpRequest, members_by_id: dict[str, str], *, is_quiet: bool = False) -> HttpResponse:
    user, action, found = reader(request), request.POST.get("action", ""), []
    for notification_id, members in members_by_id.items():
        with suppress(NotFound):  # Another tab, or a retraction, may have removed it already.
            found.append((selectors.notification_for(user, notification_id), members))
    if not found:
        return _done(request)
    reversals = rows.perform(user=user, rows=found, action=action)
    return _done(request) if is_quiet else _done(request, str(_NOTES[action.partition("-")[0]]), reversals)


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
    rows.perform(user=user, rows=[(notification, members)], action="read")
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
    user, tenant = reader(request), tenant_in(request.POST)
    listed = selectors.inbox_rows(user, types=types, tenant=tenant).filter(seq__lte=seq)
    reversals = undoing.reversals_of("read", listed)
    services.mark_all_read(user=user, up_to_seq=seq, types=types, tenant=tenant)
    return _done(request, str(_NOTES["read"]) if reversals else "", reversals)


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
    user, query = reader(request), request.GET
    view = query.get("view", "")
    view = view if view in _VIEWS else "all"
    type_key, grouped, compact = query.get("type", ""), query.get("grouped") != "no", "compact" in query
    types, tenant = [type_key] if type_key else [], tenant_in(query)
    wanted = min(max(_number(query.get("rows", "")) or 0, _ROWS_A_PAGE), paging.MAX_LIMIT)
    found = selectors.inbox_page(
        user,
        state=view if view in State.values else State.VISIBLE,
        unread=True if view == "unread" else None,
        types=types,
        tenant=tenant,
        grouped=grouped,
        limit=_ROWS_UNDER_THE_BELL if compact else wanted,
        cursor=query.get("cursor"),
    )
    tenants = selectors.tenant_names({notification["tenant"] for notification in found.results})
    sites = destinations.sites_of(shown["tenant"] for shown in found.results if shown["actions"])
    following = query.copy()
    following.pop("rows", None)
    following["cursor"] = found.cursor or ""
    items = [
        rows.row(shown, only_unread=view == "unread", tenants=tenants, site=sites.get(shown["tenant"]))
        for shown in found.results
    ]
    return {
        "items": items,
        "days": rows.with_days(items),
        "counts": {} if compact else _counts(user, types, tenant),
        "next_url": f"{request.path}?{following.urlencode()}" if found.cursor and not compact else "",
        "seq": str(found.seq),
        "view": view,
        "type": type_key,
        "tenant": tenant or "",
        "grouped": grouped,
        "compact": compact,
    }


def _counts(user: User, types: list[str], tenant: str | None) -> dict[str, int]:
    """Held notifications are left out, since no event could keep their count true."""
    return {
        view: selectors.inbox_rows(user, types=types, tenant=tenant, **filters)[:_MOST_COUNTED].count()
        for view, filters in _COUNTED.items()
    }


def _number(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None


def _done(request: HttpRequest, note: str = "", reversals: Sequence[undoing.Reversal] = ()) -> HttpResponse:
    if wants_fragment(request):
        return render(
            request, "inbox/done.html", {"note": note, "undo": undoing.token_for(reader(request), reversals)}
        )
    if note:
        messages.success(request, note)
    return go_back(request, "inbox")
