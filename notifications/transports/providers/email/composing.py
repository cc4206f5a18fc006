"""Writes a notice, with its envelope, into a Django message."""

from email.mime.base import MIMEBase
from email.utils import parseaddr
from unicodedata import category

from django.conf import settings
from django.core.mail import EmailMessage, EmailMultiAlternatives
from django.utils.text import Truncator

from accounts.people.email_addresses import ascii_domain, with_ascii_domain
from notifications.mailboxes import for_header
from notifications.transports import links
from notifications.transports.base import Address, Attachment, Envelope, Notice
from notifications.transports.providers.email.layout import lay_out
from notifications.transports.providers.email.mime import HtmlMessage

_MAX_SUBJECT = 150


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
    address(message, notice.envelope, domain=domain)
    return message


def address(message: EmailMessage, envelope: Envelope, *, domain: str) -> None:
    """The message's own headers win over the envelope's."""
    message.from_email = for_header(envelope.sender) if envelope.sender else settings.DEFAULT_FROM_EMAIL
    reply_to = for_header(envelope.reply_to) if envelope.reply_to else settings.BELFRY_EMAIL_REPLY_TO
    message.reply_to = [reply_to] if reply_to else []
    message.cc, message.bcc = [*map(for_header, envelope.cc)], [*map(for_header, envelope.bcc)]
    # Mail programs group the replies to one message, even if they have never seen that message.
    root = f"<thread.{envelope.thread}@{domain}>"
    thread = {"In-Reply-To": root, "References": root} if envelope.thread else {}
    message.extra_headers = {**envelope.headers, **thread, **message.extra_headers}
    for attachment in envelope.attachments:
        message.attach(_part(attachment))


def _part(attachment: Attachment) -> MIMEBase:
    """Given bytes, Django would encode them for each email, and change the line ends of a text file."""
    media_type, _, charset = attachment.content_type.partition(";")
    part = MIMEBase(*media_type.split("/"))
    if charset:
        part.set_param("charset", charset.partition("=")[2])
    part.set_payload(attachment.base64)
    part["Content-Transfer-Encoding"] = "base64"
    part.add_header("Content-Disposition", "attachment", filename=attachment.name)
    return part


def _subject(title: str) -> str:
    """Returns one line. A mail program would decode `=?…?=` in it, line breaks included."""
    line = " ".join("".join(" " if category(character) == "Cc" else character for character in title).split())
    return Truncator(line.replace("=?", "= ?")).chars(_MAX_SUBJECT)
