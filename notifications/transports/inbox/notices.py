"""Writes what a notification says to someone who is away. Its reader's language is active."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts import selectors as accounts
from accounts.models import User
from core.text.jsontext import Json
from notifications import catalog, destinations, email_templates
from notifications.describing import Describer, Group, contents_of
from notifications.models import Notification, Tenant
from notifications.models.emails import is_address
from notifications.selectors import describe_branding
from notifications.transports import links
from notifications.transports.base import Button, Envelope, Notice


class NoticeWriter:
    """Loads what these notifications name, once."""

    def __init__(self, notifications: Collection[Notification]) -> None:
        self._describer = Describer(contents := contents_of(notifications))
        named = {content.tenant for content in contents if content.tenant}
        self._tenants = {tenant_id: Tenant(id=tenant_id) for tenant_id in named} | Tenant.objects.in_bulk(
            named
        )

    def write(self, notification: Notification, user: User, group: Group | None = None) -> Notice:
        content = notification.content
        shown = self._describer.one(notification, user.locale, group)
        tenant = describe_branding(self._tenants[content.tenant]) if content.tenant else None
        title, body = shown["message"], ""
        if shown["title"] or content.type == catalog.SYSTEM:
            title, body = shown["title"] or content.entity_title or _("Announcement"), title
        if group:
            count = ngettext("%(count)d update", "%(count)d updates", group.size) % {"count": group.size}
            body = f"{body} ({count})" if body else count
        icon: Any = (shown["actor"] and shown["actor"]["avatar_url"]) or (tenant and tenant["logo_url"])
        ids = (
            {"entity_type": content.entity_type, "entity_id": content.entity_id} if content.entity_id else {}
        )
        notice = Notice(
            title=title,
            body=body,
            url=destinations.for_alert(shown["url"] or "", user, tenant) or destinations.inbox(user, tenant),
            data={
                **(content.push_data or {}),
                "notification_id": str(notification.id),
                **ids,
                **({"tenant": content.tenant} if content.tenant else {}),
            },
            actor_id=notification.actor_id,
            entity=content.entity_key,
            room=content.room,
            send_id=content.send_id,
            has_enclosures=content.enclosures is not None,
            image=destinations.on_product(content.image_url, tenant),
            icon=destinations.on_product(icon, tenant),
            # A choice is about one notification, so a batch offers none.
            actions=[]
            if group or notification.action
            else [_button(action, notification, user, tenant) for action in content.actions],
            tenant=tenant,
        )
        if not (email := self._describer.type_in(content.type, user.locale).email):
            return notice
        values = self._values(shown, notice, user) | {"count": group.size if group else 1}
        notice = replace(notice, envelope=Envelope(email.get("from", ""), email.get("reply_to", "")))
        return replace(notice, template=partial(email_templates.render, email, values))

    def _values(self, shown: Json, notice: Notice, user: User) -> Json:
        """Returns plain values only, so that a template can reach nothing else."""
        actor = self._describer.person(notice.actor_id)
        own = {name: getattr(user, name) for name in ("email", "phone", "locale", "timezone", "data")}
        return {
            "user": accounts.describe(user) | own | ({"id": None} if is_address(user.id) else {}),
            "actor": actor and accounts.describe(actor) | {"data": actor.data},
            "entity": shown["entity"] and shown["entity"] | {"url": notice.url or None},
            "tenant": notice.tenant,
            **{name: shown[name] for name in ("data", "message", "title")},
            "url": notice.url or None,
            "image_url": notice.image or None,
        }


def _button(given: Json, notification: Notification, user: User, tenant: Json | None) -> Button:
    url = destinations.for_alert(given.get("url", ""), user, tenant)
    # Only a user can make a choice, so an address's button is a plain link.
    choice_url = url if is_address(user.id) else links.choice_url(user, notification.id, given["id"])
    return Button(given["id"], given["label"], url, choice_url)
