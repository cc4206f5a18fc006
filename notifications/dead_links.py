"""Finds the links that alerts must leave out, so that the dry run and `doctor` can say what to set."""

from collections.abc import Collection
from contextlib import suppress

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db.models import QuerySet

from accounts.models import User
from core.db.sql import among
from core.text.jsontext import Json
from notifications import catalog, destinations, email_templates, wording
from notifications.models import Content, Notification
from notifications.transports.inbox.missing import made_up_reader
from notifications.transports.inbox.notice_writer import NoticeWriter

SET_LINK_BASE = "Set BELFRY_LINK_BASE_URL to your product's site, or send whole addresses."
_MAX_NAMED = 5


def among_contents(contents: Collection[Content]) -> list[str]:
    """Returns the relative links and pictures that no site is known to serve."""
    sites = destinations.sites_of({content.tenant for content in contents})
    dead = []
    for content in contents:
        urls = [wording.link(content), content.image_url, *(action.get("url") for action in content.actions)]
        site = sites.get(content.tenant or "")
        dead += [url for url in urls if url and not destinations.for_own_site(url, site)]
    return list(dict.fromkeys(dead))


def without_a_page(users: QuerySet[User], tenant: Json | None = None) -> bool:
    """Says whether one of them cannot log in to Belfry's site, while no other page is known for them."""
    user = users.filter(password__startswith=UNUSABLE_PASSWORD_PREFIX).first()
    return user is not None and not destinations.inbox(user, tenant)


def warnings_for(content: Content, alerted: Collection[str]) -> list[str]:
    """`alerted` are the recipients whom the send may reach outside the app."""
    if not alerted:
        return []
    site = destinations.sites_of([content.tenant]).get(content.tenant or "")
    if dead := dict.fromkeys([*among_contents([content]), *_in_its_email(content, site)[:_MAX_NAMED]]):
        return [f"Alerts leave out the relative link {url}. {SET_LINK_BASE}" for url in dead]
    has_link = (url := wording.link(content)) and not destinations.is_own(url, site)
    if not has_link and without_a_page(User.objects.filter(id__in=among(alerted)), site):
        return [
            "Alerts to users without a password have no link. Set BELFRY_INBOX_URL, or send an entity's url."
        ]
    return []


def _in_its_email(content: Content, site: Json | None) -> list[str]:
    if destinations.product_site(site):
        return []
    if not (email := catalog.types_for([content.type])[content.type].email):
        return []
    relative: list[str] = []

    def note(link: str) -> str:
        relative.append(link)
        return link

    sample = Notification(content=content, actor_id=content.actor_id)
    with suppress(email_templates.TemplateError):
        email_templates.render(email, NoticeWriter([sample]).template_values(sample, made_up_reader()), note)
    return [link for link in relative if not destinations.for_own_site(link, site)]
