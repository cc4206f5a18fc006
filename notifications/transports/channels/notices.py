"""The words of a push or an email. The reader's language is active."""

import uuid
from dataclasses import replace

from django.conf import settings
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from notifications import catalog
from notifications.models import EmailFrequency
from notifications.transports import alerts, links
from notifications.transports.base import Item, Notice, topic_for
from notifications.transports.channels.summaries import Bundle
from notifications.transports.queue.checking import Addressee, Checked

_MAX_PUSH_URL = 2000
_MAX_ITEM_LENGTH = 1000


def push(bundle: Bundle, addressee: Addressee, *, badge: int) -> Notice:
    newest = bundle.members[-1]
    alert, content = newest.alert, newest.content
    url = _url(newest)
    notice = Notice(
        id=_id(bundle),
        title=content.title,
        body=content.body,
        url=url if len(url) <= _MAX_PUSH_URL else _home(bundle),
        data={**content.data, "type": alert.type},
        badge=badge,
        urgent=any(each.alert.urgent for each in bundle.members),
        topic=topic_for(alert.source, alert.ref),
    )
    if bundle.total > 1:
        notice = replace(
            notice,
            title=_count(bundle, bundle.total),
            body=_line(newest),
            url=_home(bundle),
            data={"type": "summary", "count": str(bundle.total)},
            topic=topic_for(alert.source, alert.user_id),
        )
    if alert.source == alerts.TEST or (settings.BELFRY_PUSH_CONTENT and addressee.preference.push_content):
        return notice
    # A link can say as much as a text does, and so can an entity's id.
    data = {
        name: value for name, value in notice.data.items() if name in {"type", "count", "notification_id"}
    }
    return replace(notice, title=_count(bundle, bundle.total), body="", url=_home(bundle), data=data)


def email(bundle: Bundle, addressee: Addressee) -> Notice:
    members, frequency = bundle.members, addressee.preference.email_frequency
    digests = {
        EmailFrequency.DAILY.value: _("Your daily digest: %(count)s"),
        EmailFrequency.WEEKLY.value: _("Your weekly digest: %(count)s"),
    }
    limit = settings.BELFRY_EMAIL_ITEMS
    if frequency in digests and any(each.alert.held for each in members):
        title, limit = (
            digests[frequency] % {"count": _count(bundle, len(members))},
            settings.BELFRY_DIGEST_ITEMS,
        )
    else:
        title = _count(bundle, len(members)) if len(members) > 1 else _line(members[0])
    # What is urgent, and then what is new, is what a long list must not leave out.
    shown = sorted(members, key=lambda each: (each.alert.urgent, each.alert.id), reverse=True)[:limit]
    items = [
        Item(each.content.title, _excerpt(each.content.body, len(members)), _url(each), each.alert.created_at)
        for each in reversed(shown)
    ]
    return Notice(_id(bundle), title, "", _home(bundle), items=items, more=len(members) - len(items))


def _excerpt(body: str, among: int) -> str:
    return Truncator(body).chars(_MAX_ITEM_LENGTH) if among > 1 else body


def _line(checked: Checked) -> str:
    return ": ".join(filter(None, (checked.content.title, checked.content.body)))


def _only_messages(bundle: Bundle) -> bool:
    return all(each.alert.type == catalog.MESSAGE for each in bundle.members)


def _count(bundle: Bundle, count: int) -> str:
    if _only_messages(bundle):
        return ngettext("%(count)d new message", "%(count)d new messages", count) % {"count": count}
    return ngettext("%(count)d new notification", "%(count)d new notifications", count) % {"count": count}


def _home(bundle: Bundle) -> str:
    return links.own("/chat/") if _only_messages(bundle) else links.inbox()


def _url(checked: Checked) -> str:
    return links.absolute(checked.content.url, base=settings.BELFRY_PUBLIC_URL)


def _id(bundle: Bundle) -> str:
    names = (f"{each.alert.user_id}/{each.alert.source}/{each.alert.ref}" for each in bundle.members)
    return str(uuid.uuid5(uuid.NAMESPACE_URL, "\n".join(names)))
