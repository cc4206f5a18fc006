"""What a notification says to someone who is away. Its reader's language is active."""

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
from notifications.models import Notification, Tenant
from notifications.selectors import describe_branding
from notifications.transports import links
from notifications.transports.base import Action
from notifications.transports.descriptions import Description

_NAMED_ACTORS = 3


class Teller:
    """Loads what these notifications name, once."""

    def __init__(self, notifications: Collection[Notification]) -> None:
        self._describer = Describer(contents := contents_of(notifications))
        named = {each.tenant for each in contents if each.tenant}
        self._tenants = {each: Tenant(id=each) for each in named} | Tenant.objects.in_bulk(named)

    def tell(self, notification: Notification, user: User, group: Group | None = None) -> Description:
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
        told = Description(
            title=title,
            body=body,
            url=destinations.for_alert(shown["url"] or "", user, tenant) or destinations.inbox(user, tenant),
            data={
                "notification_id": str(notification.id),
                **ids,
                **({"tenant": content.tenant} if content.tenant else {}),
            },
            actor_id=notification.actor_id,
            entity=content.entity_key,
            room=content.room,
            image=destinations.on_product(content.image_url, tenant),
            icon=destinations.on_product(icon, tenant),
            # A choice is about one notification, so a batch offers none.
            actions=[]
            if group or notification.action
            else [_action(each, notification, user, tenant) for each in content.actions],
            tenant=tenant,
            together=partial(self._batch, notification, user),
        )
        if not (email := self._describer.type_in(content.type, user.locale).email):
            return told
        values = self._values(shown, told, user) | {"count": group.size if group else 1}
        return replace(told, letter=partial(email_templates.render, email, values))

    def _batch(self, newest: Notification, user: User, batch: Sequence[Description]) -> Description:
        actors = [each.actor_id for each in reversed(batch)]
        people = [*dict.fromkeys(actors)]
        return self.tell(newest, user, Group(len(batch), len(batch), len(people), people[:_NAMED_ACTORS]))

    def _values(self, shown: Json, told: Description, user: User) -> Json:
        """Plain values only, so that a template can reach nothing else."""
        actor = self._describer.person(told.actor_id)
        own = {name: getattr(user, name) for name in ("email", "phone", "locale", "timezone", "data")}
        return {
            "user": accounts.describe(user) | own,
            "actor": actor and accounts.describe(actor) | {"data": actor.data},
            "entity": shown["entity"] and shown["entity"] | {"url": told.url or None},
            "tenant": told.tenant,
            **{name: shown[name] for name in ("data", "message", "title")},
            "url": told.url or None,
            "image_url": told.image or None,
        }


def _action(given: Json, notification: Notification, user: User, tenant: Json | None) -> Action:
    url = destinations.for_alert(given.get("url", ""), user, tenant)
    return Action(given["id"], given["label"], url, links.choice_url(user, notification.id, given["id"]))
