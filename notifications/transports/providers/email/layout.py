"""Puts a notice into the frame that operators can replace, unless it is a whole HTML document."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

from django.conf import settings
from django.template import Context, Engine
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.html import escape
from django.utils.safestring import mark_safe

from accounts.models import User
from core.text import languages
from core.text.jsontext import Json
from notifications import destinations
from notifications.email_templates import UNSUBSCRIBE_URL, Letter
from notifications.models.emails import is_address
from notifications.transports.base import Notice

_ACCENT = "#4f46c8"
_DOCUMENT = re.compile(r"(?is)(?>[\s\ufeff]|<!--.*?-->|<\?xml[^>]*>)*+<(!doctype|html|head|body)[\s>]")
_UP_TO_THE_END = [re.compile(rf"(?is).*(?=</{tag}\s*>)") for tag in ("body", "html")]


def lay_out(user: User, notice: Notice, *, unsubscribe_url: str) -> Letter:
    unsubscribe_url = "" if notice.required else unsubscribe_url
    has_own_link = bool(notice.letter and UNSUBSCRIBE_URL in notice.letter.html)
    if notice.letter:
        notice = _with_link(notice, notice.letter, unsubscribe_url)
    tenant = notice.tenant or {}
    site = destinations.product_site(tenant) or settings.BELFRY_PUBLIC_URL
    accent = tenant.get("accent") or _ACCENT
    context = {
        "notice": notice,
        "unsubscribe_url": unsubscribe_url,
        "language": languages.for_html(user.locale),
        "direction": languages.direction(user.locale),
        "has_account": not is_address(user.id),
        "tenant": notice.tenant,
        "site": tenant.get("name") or urlsplit(site).hostname,
        "accent": accent,
        "on_accent": _readable_on(accent),
        "letter_html": notice.letter and mark_safe(notice.letter.html),  # Liquid has escaped its values
    }
    name = "transports/letter" if notice.letter else "transports/email"
    with translation.override(languages.language_for(user.locale)), timezone.override(user.timezone):
        if notice.letter and _DOCUMENT.match(notice.letter.html):
            html = _finished(notice.letter.html, context | ({"unsubscribe_url": ""} if has_own_link else {}))
        else:
            html = render_to_string(f"{name}.html", context)
        text = Engine.get_default().get_template(f"{name}.txt").render(Context(context, autoescape=False))
    return Letter(notice.title, html, text)


def _with_link(notice: Notice, letter: Letter, unsubscribe_url: str) -> Notice:
    subject = letter.subject.replace(UNSUBSCRIBE_URL, "")
    html = letter.html.replace(UNSUBSCRIBE_URL, escape(unsubscribe_url))
    text = letter.text.replace(UNSUBSCRIBE_URL, unsubscribe_url)
    return replace(notice, title=subject, letter=Letter(subject, html, text))


def _finished(document: str, context: Json) -> str:
    """Adds the send's buttons and the unsubscribe link, where there are any."""
    if not (context["unsubscribe_url"] or context["notice"].actions):
        return document
    end = next((found.end() for tag in _UP_TO_THE_END if (found := tag.match(document))), len(document))
    return document[:end] + render_to_string("transports/document_end.html", context) + document[end:]


def _readable_on(colour: str) -> str:
    digits = colour[1:] if len(colour) > 4 else "".join(2 * digit for digit in colour[1:])
    red, green, blue = bytes.fromhex(digits)
    return "#000" if 0.299 * red + 0.587 * green + 0.114 * blue > 140 else "#fff"
