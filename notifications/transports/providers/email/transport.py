"""Email, as text and HTML, through Django's mail backend."""

import smtplib
import ssl
from contextlib import suppress
from email.utils import parseaddr
from typing import Any
from unicodedata import category

from django.conf import settings
from django.core.mail import EmailMultiAlternatives, get_connection
from django.utils.text import Truncator

from accounts.people.email_addresses import ascii_domain, with_ascii_domain
from notifications.transports import links
from notifications.transports.base import Address, GiveUp, Notice, Retry, Transport, TransportError
from notifications.transports.providers.email.layout import lay_out

_MAX_SUBJECT = 150
_MAX_LINE = 998  # RFC 5322
_START_MAIL_INPUT = 354


class Email(Transport):
    name = channel = "email"

    def is_configured(self) -> bool:
        return settings.BELFRY_EMAIL_CONFIGURED

    def send(self, to: Address, notice: Notice) -> None:
        backend = get_connection()
        try:
            message = compose(to, notice)
            backend.open()
            if isinstance(connection := getattr(backend, "connection", None), smtplib.SMTP):
                _wait_long_for_acceptance(connection)
            backend.send_messages([message])
        except OSError as error:  # which SMTP's errors are too
            raise _failure(error) from None
        except ValueError:
            raise GiveUp("bad_address") from None
        finally:
            # The message is accepted or not by now. A fault in saying goodbye must not send it again.
            with suppress(OSError):
                backend.close()


def _wait_long_for_acceptance(connection: smtplib.SMTP) -> None:
    """A server that is silent after the final dot has the message already (RFC 5321, 4.5.3.2.6)."""
    read_reply, usual = connection.getreply, connection.timeout

    def getreply() -> tuple[int, bytes]:
        code, text = read_reply()
        if connection.sock:
            accepting = code == _START_MAIL_INPUT
            connection.sock.settimeout(settings.BELFRY_EMAIL_ACCEPT_TIMEOUT if accepting else usual)
        return code, text

    connection.getreply = getreply  # type: ignore[method-assign]


def compose(to: Address, notice: Notice) -> EmailMultiAlternatives:
    unsubscribe = links.unsubscribe_url(to.user)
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
    message = _Unfolded(_subject(subject), text, to=[with_ascii_domain(to.token)], headers=headers)
    message.attach_alternative(html, "text/html")
    return message


class _Unfolded(EmailMultiAlternatives):
    def message(self) -> Any:
        """Python would fold the unsubscribe link onto a line of its own, where simple readers miss it."""
        built: Any = super().message()
        built.policy = built.policy.clone(max_line_length=_MAX_LINE)
        return built


def _subject(title: str) -> str:
    """One line. A mail program would decode `=?…?=` in it, line breaks included."""
    line = " ".join("".join(" " if category(each) == "Cc" else each for each in title).split())
    return Truncator(line.replace("=?", "= ?")).chars(_MAX_SUBJECT)


def _failure(error: Exception) -> TransportError:
    """Only a lasting refusal of this recipient or this message is final. An operator can mend the rest."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code = next(iter(error.recipients.values()))[0]
        return (GiveUp if code >= 500 else Retry)(f"smtp_{code}")
    if isinstance(error, smtplib.SMTPResponseException):
        final = isinstance(error, smtplib.SMTPDataError) and error.smtp_code >= 500
        return (GiveUp if final else Retry)(f"smtp_{error.smtp_code}")
    if isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError):
        return Retry("timeout")
    no_starttls = isinstance(error, smtplib.SMTPNotSupportedError) and "STARTTLS" in str(error)
    return Retry("tls_error" if no_starttls or isinstance(error, ssl.SSLError) else "unreachable")
