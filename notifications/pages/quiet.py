"""Pause, quiet hours and mutes."""

from collections.abc import Sequence
from contextlib import suppress
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.models import User
from accounts.pages.base import newest_page, posted_text, reader
from core.errors import Invalid
from notifications import catalog, selectors, services, visibility
from notifications.models import Mute, Notification
from notifications.pages import spans, subjects
from notifications.pages.forms import QuietHoursForm
from notifications.pages.preferences import edit
from realtime.names import user_room


@login_required
def page(request: HttpRequest) -> HttpResponse:
    user = reader(request)
    mutes, cursor = newest_page(request, selectors.mutes_of(user))
    titles = _titles(user, mutes)
    excepted = catalog.types_for(key for mute in mutes for key in mute.except_types)
    paused_until = selectors.preference_of(user).paused_until
    context = {
        "spans": spans.LABELS,
        "paused_until": paused_until if paused_until and paused_until > timezone.now() else None,
        "mutes": [
            (
                mute,
                titles.get(mute.target) or _untitled(user, mute),
                ", ".join(str(excepted[key].in_language(user.locale).label) for key in mute.except_types),
            )
            for mute in mutes
        ],
        "cursor": cursor,
    }
    return edit(request, QuietHoursForm, "settings/quiet.html", context)


@login_required
@require_POST
def pause(request: HttpRequest) -> HttpResponse:
    """Without a span, it resumes."""
    span = request.POST.get("span", "")
    if span and span not in spans.LABELS:
        raise Invalid.field("span", f"Choose one of {', '.join(spans.LABELS)}.")
    until = spans.end_of(span) if span else None
    services.update_preferences(user=reader(request), changes={"paused_until": until})
    return redirect("quiet")


@login_required
@require_POST
def unmute(request: HttpRequest) -> HttpResponse:
    services.unmute(user=reader(request), target=posted_text(request, "target"))
    return redirect("quiet")


def _untitled(user: User, mute: Mute) -> str:
    if mute.target == user_room(user.id):  # This is the entity of a follow.
        return str(catalog.BUILT_IN[catalog.FOLLOW].label)
    entity_type, _colon, name = mute.target.partition(":")
    with suppress(ValueError):
        UUID(name)  # Such a name would tell the reader nothing.
        name = _("muted on %(day)s") % {"day": date_format(timezone.localdate(mute.created_at))}
    return f"{entity_type.replace('_', ' ').capitalize()}: {name}"


def _titles(user: User, mutes: Sequence[Mute]) -> dict[str, str]:
    """A mute knows only `type:id`. The user's own notifications know what that is called."""
    about = Notification.objects.filter(
        visibility.ALLOWED,
        user=user,
        content__entity_id__in=[mute.target.partition(":")[2] for mute in mutes],
    ).exclude(content__entity_title="")
    named = about.values_list(
        "content__entity_type", "content__entity_id", "content__entity_title"
    ).distinct()
    titles = {f"{entity_type}:{entity_id}": title for entity_type, entity_id, title in named}
    for source in subjects.TITLE_SOURCES:
        titles |= source(user, [mute.target for mute in mutes])
    return titles
