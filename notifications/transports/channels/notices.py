"""Writes one notice for a bundle, in the forms that a channel can choose from.

The reader's language is active.
"""

import uuid
from collections import defaultdict
from dataclasses import replace

from django.conf import settings
from django.utils.text import Truncator
from django.utils.translation import gettext, ngettext

from accounts.models import User
from core.http.paths import under_prefix
from core.text.jsontext import Json
from notifications import catalog, destinations
from notifications.transports import links
from notifications.transports.base import Item, Notice, topic_for
from notifications.transports.channels.bundles import Bundle
from notifications.transports.models import INBOX, Alert

_MAX_SHORT_URL = 2000
_MAX_ITEM_LENGTH = 1000


def short(bundle: Bundle, reader: User) -> Notice:
    """Gives one alert, or a count with the newest one's line."""
    alert = bundle.alerts[-1]
    content = alert.notice
    url = _url(alert, reader)
    notice = Notice(
        id=_id(bundle),
        title=content.title,
        body=content.body,
        url=url if len(url) <= _MAX_SHORT_URL else _home(bundle, reader),
        data={**content.data, "type": alert.type},
        urgent=any(member.urgent for member in bundle.alerts),
        topic=topic_for(alert.source, alert.ref),
        image=content.image,
        icon=content.icon,
        actions=content.actions,
        tenant=content.tenant,
        required=alert.required,
    )
    if bundle.total > 1:
        notice = replace(
            _plain(notice),
            title=count(bundle, bundle.total),
            body=_line(alert),
            url=_home(bundle, reader),
            data={"type": "summary", "count": str(bundle.total)},
            topic=topic_for(alert.source, alert.user_id),
        )
    return notice


def discreet(bundle: Bundle, reader: User) -> Notice:
    """Says only that something is new."""
    notice = short(bundle, reader)
    # A link can say as much as a text does, and so can an entity's id.
    data = {
        name: value for name, value in notice.data.items() if name in {"type", "count", "notification_id"}
    }
    return replace(
        _plain(notice), title=count(bundle, bundle.total), body="", url=_home(bundle, reader), data=data
    )


def listing(bundle: Bundle, reader: User, *, limit: int, title: str = "", by_entity: bool = False) -> Notice:
    """Lists up to `limit` of the alerts, as `items`."""
    alerts = bundle.alerts
    title = title or (count(bundle, len(alerts)) if len(alerts) > 1 else _line(alerts[0]))
    # What is urgent, and then what is new, is what a long list must not leave out.
    shown = sorted(alerts, key=lambda alert: (alert.urgent, alert.id), reverse=True)[:limit]
    items = [
        replace(
            _marking_read(_item(alert, len(alerts), reader), alert, reader), heading="" if place else heading
        )
        for heading, group in (_by_entity(shown[::-1]) if by_entity else [("", shown[::-1])])
        for place, alert in enumerate(group)
    ]
    home = _home(bundle, reader, alerts[0].notice.tenant)
    return Notice(_id(bundle), title, "", home, items=items, more=len(alerts) - len(items))


def count(bundle: Bundle, number: int) -> str:
    if _only_messages(bundle):
        return ngettext("%(count)d new message", "%(count)d new messages", number) % {"count": number}
    return ngettext("%(count)d new notification", "%(count)d new notifications", number) % {"count": number}


def _by_entity(alerts: list[Alert]) -> list[tuple[str, list[Alert]]]:
    """Returns a heading and a group for each entity that has several alerts, and then one for the rest."""
    about = defaultdict(list)
    for alert in alerts:
        about[alert.notice.entity or alert.id].append(alert)
    groups = [(_heading(group), group) for group in about.values() if len(group) > 1]
    rest = [group[0] for group in about.values() if len(group) == 1]
    return [*groups, (gettext("Also new") if groups else "", rest)]


def _heading(alerts: list[Alert]) -> str:
    """An id would tell the reader nothing, so a group without a title is only counted."""
    titles = [alert.notice.entity_title for alert in alerts if alert.notice.entity_title]
    count = len(alerts)
    return (
        titles[-1] if titles else ngettext("%(count)d update", "%(count)d updates", count) % {"count": count}
    )


def _plain(notice: Notice) -> Notice:
    return replace(notice, image="", icon="", actions=(), tenant=None)


def _item(alert: Alert, among: int, reader: User) -> Item:
    content, logo = alert.notice, (alert.notice.tenant or {}).get("logo_url")
    return Item(
        title=content.title,
        body=_excerpt(content.body, among),
        url=_url(alert, reader),
        at=alert.created_at,
        image=content.image,
        avatar="" if content.icon == logo else content.icon,
        actions=content.actions,
    )


def _marking_read(item: Item, alert: Alert, reader: User) -> Item:
    """Only a login tells a reader from a mail scanner. So someone who cannot log in keeps the plain link."""
    if alert.source == INBOX and reader.has_usable_password() and item.url.startswith(("http:", "https:")):
        return replace(item, url=links.reading_url(alert.ref, item.url))
    return item


def _excerpt(body: str, among: int) -> str:
    return Truncator(body).chars(_MAX_ITEM_LENGTH) if among > 1 else body


def _line(alert: Alert) -> str:
    return ": ".join(filter(None, (alert.notice.title, alert.notice.body)))


def _only_messages(bundle: Bundle) -> bool:
    return all(alert.type == catalog.MESSAGE for alert in bundle.alerts)


def _home(bundle: Bundle, reader: User, tenant: Json | None = None) -> str:
    if not _only_messages(bundle):
        return destinations.inbox(reader, tenant)
    if settings.BELFRY_CHAT_LINK:  # The product has a page for each chat, but may have no list of them.
        return _url(bundle.alerts[-1], reader)
    return destinations.own_page(under_prefix("/chat/"), reader) or destinations.inbox(reader)


def _url(alert: Alert, reader: User) -> str:
    url, tenant = alert.notice.url, alert.notice.tenant
    whole = destinations.own_page(url, reader) if url.startswith("/") else destinations.on_product(url)
    return whole or destinations.inbox(reader, tenant)


def _id(bundle: Bundle) -> str:
    names = (f"{alert.user_id}/{alert.source}/{alert.ref}" for alert in bundle.alerts)
    return str(uuid.uuid5(uuid.NAMESPACE_URL, "\n".join(names)))
