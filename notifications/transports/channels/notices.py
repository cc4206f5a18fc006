"""The words that a channel can choose from. The reader's language is active."""

import uuid
from dataclasses import replace

from django.conf import settings
from django.utils.text import Truncator
from django.utils.translation import ngettext

from accounts.models import User
from core.http.paths import under_prefix
from core.text.jsontext import Json
from notifications import catalog, destinations
from notifications.transports import links
from notifications.transports.base import Item, Notice, topic_for
from notifications.transports.channels.bundles import Bundle, Checked
from notifications.transports.descriptions import INBOX

_MAX_SHORT_URL = 2000
_MAX_ITEM_LENGTH = 1000


def short(bundle: Bundle, reader: User) -> Notice:
    """One alert, or a count with the newest one's line."""
    newest = bundle.members[-1]
    alert, content = newest.alert, newest.content
    url = _url(newest, reader)
    notice = Notice(
        id=_id(bundle),
        title=content.title,
        body=content.body,
        url=url if len(url) <= _MAX_SHORT_URL else _home(bundle, reader),
        data={**content.data, "type": alert.type},
        urgent=any(each.alert.urgent for each in bundle.members),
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
            body=_line(newest),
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


def listing(bundle: Bundle, reader: User, *, limit: int, title: str = "") -> Notice:
    """Up to `limit` of the alerts, as `items`."""
    members = bundle.members
    title = title or (count(bundle, len(members)) if len(members) > 1 else _line(members[0]))
    # What is urgent, and then what is new, is what a long list must not leave out.
    shown = sorted(members, key=lambda each: (each.alert.urgent, each.alert.id), reverse=True)[:limit]
    items = [_marking_read(_item(each, len(members), reader), each, reader) for each in reversed(shown)]
    home = _home(bundle, reader, members[0].content.tenant)
    return Notice(_id(bundle), title, "", home, items=items, more=len(members) - len(items))


def count(bundle: Bundle, number: int) -> str:
    if _only_messages(bundle):
        return ngettext("%(count)d new message", "%(count)d new messages", number) % {"count": number}
    return ngettext("%(count)d new notification", "%(count)d new notifications", number) % {"count": number}


def _plain(notice: Notice) -> Notice:
    return replace(notice, image="", icon="", actions=(), tenant=None)


def _item(checked: Checked, among: int, reader: User) -> Item:
    content, logo = checked.content, (checked.content.tenant or {}).get("logo_url")
    return Item(
        title=content.title,
        body=_excerpt(content.body, among),
        url=_url(checked, reader),
        at=checked.alert.created_at,
        image=content.image,
        avatar="" if content.icon == logo else content.icon,
        actions=content.actions,
    )


def _marking_read(item: Item, checked: Checked, reader: User) -> Item:
    """Only a login tells a reader from a mail scanner. So someone who cannot log in keeps the plain link."""
    if (
        checked.alert.source == INBOX
        and reader.has_usable_password()
        and item.url.startswith(("http:", "https:"))
    ):
        return replace(item, url=links.reading_url(checked.alert.ref, item.url))
    return item


def _excerpt(body: str, among: int) -> str:
    return Truncator(body).chars(_MAX_ITEM_LENGTH) if among > 1 else body


def _line(checked: Checked) -> str:
    return ": ".join(filter(None, (checked.content.title, checked.content.body)))


def _only_messages(bundle: Bundle) -> bool:
    return all(each.alert.type == catalog.MESSAGE for each in bundle.members)


def _home(bundle: Bundle, reader: User, tenant: Json | None = None) -> str:
    if not _only_messages(bundle):
        return destinations.inbox(reader, tenant)
    if settings.BELFRY_CHAT_LINK:  # the product has a page for each chat, but may have no list of them
        return _url(bundle.members[-1], reader)
    return destinations.own_page(under_prefix("/chat/"), reader) or destinations.inbox(reader)


def _url(checked: Checked, reader: User) -> str:
    url, tenant = checked.content.url, checked.content.tenant
    whole = destinations.own_page(url, reader) if url.startswith("/") else destinations.on_product(url)
    return whole or destinations.inbox(reader, tenant)


def _id(bundle: Bundle) -> str:
    names = (f"{each.alert.user_id}/{each.alert.source}/{each.alert.ref}" for each in bundle.members)
    return str(uuid.uuid5(uuid.NAMESPACE_URL, "\n".join(names)))
