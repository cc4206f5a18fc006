"""The backend for EMAIL_URL's server, which all of Belfry's mail goes through."""

import copy
from collections.abc import Sequence

from django.core.mail import EmailMessage
from django.core.mail.backends import smtp

from accounts.people.email_addresses import with_ascii_domain


class SmtpBackend(smtp.EmailBackend):
    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        return super().send_messages([with_ascii_domains(each) for each in email_messages])


def with_ascii_domains(message: EmailMessage) -> EmailMessage:
    """A copy that leaves Django no domain to encode."""
    encoded = copy.copy(message)
    encoded.from_email = with_ascii_domain(message.from_email)
    for field in ("to", "cc", "bcc", "reply_to"):
        setattr(encoded, field, [with_ascii_domain(each) for each in getattr(message, field)])
    return encoded
