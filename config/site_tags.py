"""What every template can use without loading it."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.templatetags.static import static
from django.utils import formats, timezone
from django.utils.html import format_html

from accounts.models import User
from accounts.pages.refusals import reason
from chat.selectors.unread import unread_chat_count

register = template.Library()

_AVATAR_TONES = 6
_MOST_IN_A_BADGE = 99
_SECTIONS = ("inbox", "chat", "settings")


def site_context(request: HttpRequest) -> dict[str, Any]:
    first = request.path_info.split("/")[1]
    return {
        "signup_on": settings.BELFRY_SIGNUP,
        "community_on": settings.BELFRY_COMMUNITY,
        "section": first if first in _SECTIONS else "community",
    }


register.simple_tag(unread_chat_count, name="unread_chats")
register.filter(reason)


@register.filter
def badge_text(count: int) -> str:
    return f"{_MOST_IN_A_BADGE}+" if count > _MOST_IN_A_BADGE else str(count)


@register.simple_tag
def icon(name: str) -> str:
    sprite = static("site/icons.svg")
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name)


@register.filter
def name_of(person: User | Mapping[str, str] | str | None) -> str:
    """Takes a user, the API's description of one, or a plain name."""
    if isinstance(person, Mapping):
        return person.get("display_name") or person.get("username", "")
    return str(person or "")


@register.simple_tag
def avatar(person: User | Mapping[str, str] | str | None, size: str = "") -> str:
    """Renders a person's picture over their initials.

    CSS draws the letters, so they are neither read aloud nor copied.
    """
    name = name_of(person)
    initials = "".join([word[0] for word in name.split() if word[0].isalnum()][:2]).upper() or "?"
    tone = sum(map(ord, name)) % _AVATAR_TONES
    url = person.get("avatar_url") if isinstance(person, Mapping) else getattr(person, "avatar_url", None)
    picture = (
        format_html('<img src="{}" alt="" loading="lazy" referrerpolicy="no-referrer">', url) if url else ""
    )
    return format_html(
        '<span class="avatar tone-{} {}" data-initials="{}" aria-hidden="true">{}</span>',
        tone,
        size,
        initials,
        picture,
    )


@register.simple_tag
def when(moment: datetime | str) -> str:
    """Renders a time that the page's script keeps relative, as in "5 minutes ago"."""
    local = timezone.localtime(datetime.fromisoformat(moment) if isinstance(moment, str) else moment)
    text = formats.date_format(local, "DATETIME_FORMAT")
    stamp = local.isoformat(timespec="seconds")
    return format_html('<time datetime="{}" title="{}" data-relative>{}</time>', stamp, text, text)
