from django import template
from django.urls import reverse
from django.utils.html import format_html, urlize
from django.utils.safestring import SafeString, mark_safe

from accounts.mentions import mentions_in
from community.mentions import named_by
from community.models import Writing

register = template.Library()


@register.filter
def linked(writing: Writing) -> SafeString:
    """Its text, escaped, with addresses and mentions as links."""
    parts, done = [], 0
    for mention in mentions_in(writing.text, strict=True):
        if user := named_by(mention.name, writing.mentioned.all()):
            url = reverse("community:person", args=[user.id])
            parts += [
                _plain(writing.text[done : mention.start]),
                format_html('<a href="{}">@{}</a>', url, mention.name),
            ]
            done = mention.end
    return mark_safe("".join([*parts, _plain(writing.text[done:])]))


def _plain(text: str) -> str:
    return urlize(text, nofollow=True, autoescape=True)
