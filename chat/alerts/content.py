"""What a push, an email or a webhook says about a message. It is asked for just before sending."""

from collections.abc import Sequence

from django.conf import settings
from django.utils.translation import gettext as _

from chat import markup
from chat.models import HiddenMessage, Member, Message
from chat.selectors import describing
from core.http.paths import under_prefix
from core.text.jsontext import Json
from notifications import destinations
from notifications.models import Tenant
from notifications.selectors.tenants import describe_branding
from notifications.transports.base import Notice
from notifications.transports.models import Alert

SOURCE = "message"
WEBHOOK = "message.sent"


def link_to(message: Message) -> str:
    if template := settings.BELFRY_CHAT_LINK:
        return template.format(chat_id=message.chat_id, message_id=message.id)
    return under_prefix(f"/chat/{message.chat_id}/?message={message.id}")


def describe_alerts(waiting: Sequence[Alert]) -> list[Notice | str]:
    """Returns each alert's content, or the reason why it is no longer wanted."""
    users = {alert.user.id for alert in waiting}
    kept = Message.objects.filter(id__in={alert.ref for alert in waiting}, deleted_at=None)
    messages = {str(message.id): message for message in kept.select_related("chat", "sender")}
    chats = {message.chat_id for message in messages.values()}
    members = {
        (member.chat_id, member.user_id): member
        for member in Member.objects.filter(chat__in=chats, user__in=users).select_related("chat")
    }
    hidden = set(
        HiddenMessage.objects.filter(user__in=users, message__in=messages).values_list("message", "user")
    )
    tenant_ids = {message.chat.tenant for message in messages.values()} - {""}
    tenants = {tenant_id: Tenant(id=tenant_id) for tenant_id in tenant_ids} | Tenant.objects.in_bulk(
        tenant_ids
    )

    def describe(message: Message | None, user_id: str) -> Notice | str:
        if message is None:
            return "removed"
        if (member := members.get((message.chat_id, user_id))) is None:
            return "left_chat"
        if (message.id, user_id) in hidden:
            return "deleted"
        if member.read_seq >= message.seq:
            return "read"
        if member.muted:
            return "muted_room"
        return _content(message, member, tenants.get(message.chat.tenant))

    return [describe(messages.get(alert.ref), alert.user.id) for alert in waiting]


def describe_webhooks(refs: Sequence[Json]) -> list[Json | None]:
    messages = describing.messages_by_id({ref["id"] for ref in refs})
    found = (messages.get(ref["id"]) for ref in refs)
    return [message if message and not message["deleted"] else None for message in found]


def _content(message: Message, member: Member, tenant: Tenant | None) -> Notice:
    names = {"sender": str(message.sender), "chat": member.title}
    branding = describe_branding(tenant) if tenant else None
    ids = {"chat_id": str(message.chat_id), "message_id": str(message.id)}
    words = markup.preview(message.content, 500, rich=markup.is_rich(message.html))
    return Notice(
        title=_("%(sender)s in %(chat)s") % names if names["chat"] else names["sender"],
        body=words or (_("Sent a message") if message.data or message.actions else _("Sent a file")),
        url=link_to(message),
        acknowledged=member.delivered_seq >= message.seq,
        data=ids | {"tenant": tenant.id} if tenant else ids,
        actor_id=message.sender_id,
        icon=destinations.on_product(branding["logo_url"], branding) if branding else "",
        tenant=branding,
    )
