"""Writes a notice's envelope into a Django message."""

from email.mime.base import MIMEBase

from django.conf import settings
from django.core.mail import EmailMessage

from notifications.mailboxes import for_header
from notifications.transports.base import Attachment, Envelope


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
