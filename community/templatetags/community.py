from django import template
from django.urls import reverse
from django.utils.html import escape, format_html, urlize
from django.utils.safestring import SafeString, mark_safe

from accounts.people.mentions import mentions_in
from community.models import Writing
from core.text import links

register = template.Library()


@register.filter
def linked(writing: Writing) -> SafeString:
    """Returns the escaped text, with addresses and mentions as links."""
    text, parts, done = writing.text, [], 0
    for start, end, user in mentions_in(text, writing.mentioned.all()):
        url = reverse("community:person", args=[user.id])
        parts += [_with_addresses(text[done:start]), format_html('<a href="{}">{}</a>', url, text[start:end])]
        done = end
    return mark_safe("".join([*parts, _with_addresses(text[done:])]))


def _with_addresses(text: str) -> str:
    return "".join(
        urlize(piece, nofollow=True, autoescape=True) if "." in piece or "://" in piece else escape(piece)
        for piece in links.pieces_of(text)
    )
