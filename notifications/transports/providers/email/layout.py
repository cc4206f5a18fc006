"""Puts a notice into the frame that operators can replace."""

from urllib.parse import urlsplit

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.safestring import mark_safe

from accounts.models import User
from core.text import languages
from notifications import destinations
from notifications.email_templates import Letter
from notifications.transports.base import Notice

_ACCENT = "#4f46c8"


def lay_out(user: User, notice: Notice, *, unsubscribe_url: str) -> Letter:
    tenant = notice.tenant or {}
    site = destinations.product_site(tenant) or settings.BELFRY_PUBLIC_URL
    accent = tenant.get("accent") or _ACCENT
    context = {
        "notice": notice,
        "unsubscribe_url": "" if notice.required else unsubscribe_url,
        "language": languages.for_html(user.locale),
        "direction": languages.direction(user.locale),
        "tenant": notice.tenant,
        "site": tenant.get("name") or urlsplit(site).hostname,
        "accent": accent,
        "on_accent": _readable_on(accent),
        "letter_html": notice.letter and mark_safe(notice.letter.html),  # Liquid has escaped its values
    }
    name = "transports/letter" if notice.letter else "transports/email"
    with translation.override(languages.language_for(user.locale)), timezone.override(user.timezone):
        return Letter(
            notice.title, render_to_string(f"{name}.html", context), render_to_string(f"{name}.txt", context)
        )


def _readable_on(colour: str) -> str:
    digits = colour[1:] if len(colour) > 4 else "".join(2 * digit for digit in colour[1:])
    red, green, blue = bytes.fromhex(digits)
    return "#000" if 0.299 * red + 0.587 * green + 0.114 * blue > 140 else "#fff"
