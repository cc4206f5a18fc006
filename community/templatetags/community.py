from django import template
from django.urls import reverse
from django.utils.html import format_html, urlize
from django.utils.safestring import SafeString, mark_safe

from community.mentions import MENTION, named_by
from community.models import Writing

register = template.Library()


@register.filter
def linked(writing: Writing) -> SafeString:
    """Its text, escaped, with addresses and mentions as links."""
    parts, done = [], 0
    for match in MENTION.finditer(writing.text):
        if user := named_by(match[1], writing.mentioned.all()):
            url = reverse("community:person", args=[user.id])
            parts += [
                _plain(writing.text[done : match.start()]),
                format_html('<a href="{}">{}</a>', url, match[0]),
            ]
            done = match.end()
    return mark_safe("".join([*parts, _plain(writing.text[done:])]))


def _plain(text: str) -> str:
    return urlize(text, nofollow=True, autoescape=True)
