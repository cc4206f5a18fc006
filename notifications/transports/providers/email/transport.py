"""Sends email, as text and HTML, through Django's mail backend."""

from email.utils import parseaddr
from unicodedata import category

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.utils.text import Truncator

from accounts.people.email_addresses import ascii_domain, with_ascii_domain
from notifications.transports import links
from notifications.transports.base import Accepted, Address, GiveUp, Notice, Transport
from notifications.transports.providers.email import envelope, sending
from notifications.transports.providers.email.connections import Connections
from notifications.transports.providers.email.layout import lay_out
from notifications.transports.providers.email.mime import HtmlMessage

_MAX_SUBJECT = 150


class Email(Transport):
    name = channel = "email"

    def __init__(self) -> None:
        self.connections = Connections()

    def is_configured(self) -> bool:
        return settings.BELFRY_EMAIL_CONFIGURED

    def check(self) -> None:
        sending.check()

    def send(self, to: Address, notice: Notice) -> Accepted:
        try:
            return sending.hand_over(
                self.connections, compose(to, notice), waits_for_copies=notice.envelope.waits_for_copies
            )
        except ValueError:
            raise GiveUp("bad_address") from None


def compose(to: Address, notice: Notice) -> EmailMultiAlternatives:
    unsubscribe = links.unsubscribe_url(to.user, notice.subscriptions)
    subject, html, text = lay_out(to.user, notice, unsubscribe_url=unsubscribe)
    domain = ascii_domain(parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2])
    headers = {
        # The same at every attempt, so that a mailbox can tell a repeat.
        "Message-ID": f"<{notice.id}@{domain}>",
        "Auto-Submitted": "auto-generated",
    }
    if not notice.required:
        headers |= {
            "List-Unsubscribe": f"<{unsubscribe}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        }
    # Encoded here, because BELFRY_EMAIL_BACKEND may name a backend that would do it as Django does.
    message = HtmlMessage(_subject(subject), text, to=[with_ascii_domain(to.token)], headers=headers)
    message.attach_alternative(html, "text/html")
    envelope.address(message, notice.envelope, domain=domain)
    return message


def _subject(title: str) -> str:
    """Returns one line. A mail program would decode `=?…?=` in it, line breaks included."""
    line = " ".join("".join(" " if category(character) == "Cc" else character for character in title).split())
    return Truncator(line.replace("=?", "= ?")).chars(_MAX_SUBJECT)
