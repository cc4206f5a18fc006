"""Each keyword becomes an attribute: `{% belfry_inbox tenant=shop.slug %}`."""

from django import template
from django.forms.utils import flatatt
from django.urls import reverse
from django.utils.html import format_html

from belfry_client.django import configuration

register = template.Library()


@register.simple_tag
def belfry_inbox(**attributes: object) -> str:
    return _element("inbox", attributes)


@register.simple_tag
def belfry_preferences(**attributes: object) -> str:
    return _element("preferences", attributes)


@register.simple_tag
def belfry_chats(**attributes: object) -> str:
    return _element("chats", attributes)


@register.simple_tag
def belfry_chat(chat_id: object, **attributes: object) -> str:
    return _element("chat", {"chat_id": chat_id, **attributes})


def _element(name: str, attributes: dict[str, object]) -> str:
    url = configuration.public_url()
    named = {"url": url, "token-url": reverse("belfry:token")}
    named |= {key.replace("_", "-"): value for key, value in attributes.items()}  # type: ignore[misc]
    return format_html(
        '<script type="module" src="{url}/static/belfry/{name}-element.js"></script>'
        "<belfry-{name}{attributes}></belfry-{name}>",
        url=url,
        name=name,
        attributes=flatatt(named),
    )
