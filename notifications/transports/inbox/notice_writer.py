"""Writes what a notification says to someone who is away. Its reader's language is active."""

from collections.abc import Collection, Sequence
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
from notifications.models import Content, Notification, Tenant
from notifications.models.emails import is_address
from notifications.selectors import describe_branding
from notifications.transports import links
from notifications.transports.base import Button, Envelope, Notice

_NAMED_ACTORS = 3
_MAX_ITEMS = 100


class NoticeWriter:
    """Loads what these notifications name, once."""

    def __init__(self, notifications: Collection[Notification]) -> None:
        self._describer = Describer(contents := contents_of(notifications))
        named = {content.tenant for content in contents if content.tenant}
        described = Tenant.objects.in_bulk(named)
        self._tenants = {tenant_id: Tenant(id=tenant_id) for tenant_id in named} | described

    def write(self, notification: Notification, user: User, batch: Sequence[Notification] = ()) -> Notice:
        """`batch` has all the notifications that it stands for, oldest first, if there are several."""
        content, group = notification.content, _group_of(batch)
        shown = self._describer.one(notification, user.locale, group)
        tenant = self._branding(content)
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
            url=_url(shown, user, tenant),
            data={
                **(content.push_data or {}),
                "notification_id": str(notification.id),
                **ids,
                **({"tenant": content.tenant} if content.tenant else {}),
            },
            actor_id=notification.actor_id,
            entity=content.entity_key,
            room=content.room,
            within=content.within,
            entity_title=content.entity_title,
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
        if not (email := self._describer.type_of(content, user.locale).email):
            return notice
        values = self.template_values(notification, user, batch, shown)
        absolute = partial(destinations.for_alert, reader=user, tenant=tenant)
        return replace(
            notice,
            envelope=Envelope(
                email.get("from", ""), email.get("reply_to", ""), waits_for_copies=not content.expires_at
            ),
            template=partial(email_templates.render, email, values, absolute),
        )

    def template_values(
        self,
        notification: Notification,
        user: User,
        batch: Sequence[Notification] = (),
        shown: Json | None = None,
    ) -> Json:
        """Returns plain values only, so that a template can reach nothing else."""
        content = notification.content
        shown = shown or self._describer.one(notification, user.locale)
        tenant, newest = self._branding(content), self._item(notification, shown, user)
        items = [self._item(row, self._describer.one(row, user.locale), user) for row in batch[:_MAX_ITEMS]]
        own = {name: getattr(user, name) for name in ("email", "phone", "locale", "timezone", "data")}
        is_required = self._describer.type_of(content, user.locale).required
        return {
            **{name: newest[name] for name in ("actor", "entity", "data", "message", "url")},
            "user": accounts.describe(user) | own | ({"id": None} if is_address(user.id) else {}),
            "tenant": tenant,
            "title": shown["title"],
            "image_url": destinations.on_product(content.image_url, tenant) or None,
            "count": len(batch) or 1,
            "items": items or [newest],
            "unsubscribe_url": None if is_required else email_templates.UNSUBSCRIBE_URL,
        }

    def _item(self, notification: Notification, shown: Json, user: User) -> Json:
        actor = self._describer.person(notification.actor_id)
        url = _url(shown, user, self._branding(notification.content)) or None
        return {
            "actor": actor and accounts.describe(actor) | {"data": actor.data},
            "entity": shown["entity"] and shown["entity"] | {"url": url},
            "data": shown["data"],
            "message": shown["message"],
            "url": url,
            "created_at": notification.created_at.isoformat(),
        }

    def _branding(self, content: Content) -> Json | None:
        return describe_branding(self._tenants[content.tenant]) if content.tenant else None


def _url(shown: Json, user: User, tenant: Json | None) -> str:
    return destinations.for_alert(shown["url"] or "", user, tenant) or destinations.inbox(user, tenant)


def _group_of(batch: Sequence[Notification]) -> Group | None:
    if not batch:
        return None
    people = [*dict.fromkeys(notification.actor_id for notification in reversed(batch))]
    return Group(len(batch), len(batch), len(people), people[:_NAMED_ACTORS])


def _button(given: Json, notification: Notification, user: User, tenant: Json | None) -> Button:
    url = destinations.for_alert(given.get("url", ""), user, tenant)
    # Only a user can make a choice, so an address's button is a plain link.
    choice_url = url if is_address(user.id) else links.choice_url(user, notification.id, given["id"])
    return Button(given["id"], given["label"], url, choice_url)
