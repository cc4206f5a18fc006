"""Whether the links in push, email, SMS and Slack lead anywhere."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from django.conf import settings

from accounts.models import User
from notifications import dead_links
from notifications.models.content import Content
from operations.doctor.findings import Caution, Finding

_NEWEST_SENDS = 1000


def in_alerts() -> Iterator[Finding]:
    if dead := dead_links.among_contents(list(Content.objects.order_by("-id")[:_NEWEST_SENDS])):
        yield Caution(f"Alerts leave out relative links, such as {dead[0]}.", dead_links.SET_LINK_BASE)
    chatting = User.objects.filter(chat_memberships__isnull=False)
    if not settings.BELFRY_CHAT_LINK and dead_links.without_a_page(chatting):
        yield Caution(
            "Chat alerts to users without a password have no link, since they cannot open the messenger.",
            "Set BELFRY_CHAT_LINK to your product's page for a chat, and BELFRY_INBOX_URL for summaries.",
        )
    is_mailing = settings.BELFRY_EMAIL_CONFIGURED and (settings.EMAIL_HOST or not settings.BELFRY_EMBEDDED)
    if is_mailing and urlsplit(settings.BELFRY_PUBLIC_URL).hostname in {"localhost", "127.0.0.1", "::1"}:
        yield Caution(
            f"Links in email lead to {settings.BELFRY_PUBLIC_URL}, which works only on this machine.",
            "Set BELFRY_PUBLIC_URL to where people reach Belfry.",
        )
