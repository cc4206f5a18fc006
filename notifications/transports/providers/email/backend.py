"""All of Belfry's mail to EMAIL_URL's server goes through this backend."""

import copy
import functools
import smtplib
import ssl
from collections.abc import Sequence
from typing import Any

from django.core.mail import EmailMessage
from django.core.mail.backends import smtp

from accounts.people.email_addresses import with_ascii_domain

START_MAIL_INPUT = 354


@functools.cache
def tls_context() -> ssl.SSLContext:
    """All connections share it, since loading the certificate authorities takes longer than a message."""
    return ssl.create_default_context()


class _Smtp(smtplib.SMTP):
    def data(self, msg: Any) -> tuple[int, bytes]:
        """smtplib doubles leading dots with a regular expression, which is slow for a large email."""
        code, reply = self.docmd("data")
        if code != START_MAIL_INPUT:
            raise smtplib.SMTPDataError(code, reply)
        self.send(msg.replace(b"\n.", b"\n..").removesuffix(b"\r\n") + b"\r\n.\r\n")
        return self.getreply()


class _SmtpOverTls(_Smtp, smtplib.SMTP_SSL):
    pass


class SmtpBackend(smtp.EmailBackend):
    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        return _SmtpOverTls if self.use_ssl else _Smtp

    @functools.cached_property
    def ssl_context(self) -> ssl.SSLContext:
        return tls_context()

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        return super().send_messages([with_ascii_domains(message) for message in email_messages])


def with_ascii_domains(message: EmailMessage) -> EmailMessage:
    """Returns a copy that leaves Django no domain to encode."""
    encoded = copy.copy(message)
    encoded.from_email = with_ascii_domain(message.from_email)
    for field in ("to", "cc", "bcc", "reply_to"):
        setattr(encoded, field, [with_ascii_domain(address) for address in getattr(message, field)])
    return encoded
