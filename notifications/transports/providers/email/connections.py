"""Keeps connections to the mail server open from one message to the next."""

import smtplib
import threading
from collections.abc import Sequence
from contextlib import suppress

from django.conf import settings
from django.core.mail import EmailMessage, get_connection

from notifications.transports.providers.email.backend import START_MAIL_INPUT

_IDLE_SECONDS = 5
_ABOUT_THE_MESSAGE = (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError)
_ACCEPTED = {250, 251}

Refused = dict[str, tuple[int, bytes]]  # It has the server's reply for each address.


class Connections:
    """Several threads may send at once, and each then has a connection to itself."""

    def __init__(self) -> None:
        self._idle: list[_Connection] = []
        self._lock = threading.Lock()
        self._closer: threading.Timer | None = None

    def send(self, message: EmailMessage, *, waits_for_copies: bool = False) -> Refused:
        """Returns the addresses in cc and bcc that the server has refused.

        With `waits_for_copies`, a temporary refusal of one of them counts as a refusal of the recipient.
        """
        with self._lock:
            used = self._idle.pop() if self._idle else None
        try:
            return self._send_on(used or _Connection(), message, waits_for_copies)
        except OSError as error:
            # The server may have dropped a used connection, or take no more on it. That costs no attempt.
            if used is None or used.may_have_sent or isinstance(error, _ABOUT_THE_MESSAGE):
                raise
            return self._send_on(_Connection(), message, waits_for_copies)

    def _send_on(self, connection: "_Connection", message: EmailMessage, waits_for_copies: bool) -> Refused:
        try:
            refused = connection.send(message, waits_for_copies)
        except BaseException:
            connection.close()
            raise
        with self._lock:
            self._idle.append(connection)
            if self._closer is None:
                self._closer = threading.Timer(_IDLE_SECONDS, self.close_idle)
                self._closer.daemon = True
                self._closer.start()
        return refused

    def close_idle(self) -> None:
        with self._lock:
            idle, self._idle, self._closer = self._idle, [], None
        for connection in idle:
            connection.close()


class _Connection:
    def __init__(self) -> None:
        self._backend = get_connection()
        self._is_open = self._is_smtp = self._waits_for_copies = False
        self.may_have_sent = False  # After an error, it says whether the server may have the message.
        self._replies: Refused = {}

    def send(self, message: EmailMessage, waits_for_copies: bool) -> Refused:
        if not self._is_open:
            self._backend.open()
            self._is_open = True
            if isinstance(smtp := getattr(self._backend, "connection", None), smtplib.SMTP):
                self._watch_replies(smtp)
                self._watch_recipients(smtp)
                self._is_smtp = True
        self.may_have_sent = not self._is_smtp
        self._replies, self._waits_for_copies = {}, waits_for_copies
        self._backend.send_messages([message])
        return {address: reply for address, reply in self._replies.items() if reply[0] not in _ACCEPTED}

    def close(self) -> None:
        with suppress(OSError):  # A fault in saying goodbye changes nothing for the messages.
            self._backend.close()

    def _watch_replies(self, smtp: smtplib.SMTP) -> None:
        """A server that is silent after the final dot has the message already (RFC 5321, 4.5.3.2.6)."""
        read_reply, usual = smtp.getreply, smtp.timeout

        def getreply() -> tuple[int, bytes]:
            code, text = read_reply()
            self.may_have_sent |= (accepting := code == START_MAIL_INPUT)
            if smtp.sock:
                smtp.sock.settimeout(settings.BELFRY_EMAIL_ACCEPT_TIMEOUT if accepting else usual)
            return code, text

        smtp.getreply = getreply  # type: ignore[method-assign]

    def _watch_recipients(self, smtp: smtplib.SMTP) -> None:
        """smtplib would send to the copies alone if the recipient is refused, and Django would not tell."""
        ask = smtp.rcpt

        def rcpt(recip: str, options: Sequence[str] = ()) -> tuple[int, bytes]:
            reply = ask(recip, options)
            stops_all = not self._replies or (self._waits_for_copies and reply[0] < 500)
            if stops_all and reply[0] not in _ACCEPTED:
                raise smtplib.SMTPRecipientsRefused({recip: reply})
            self._replies[recip] = reply
            return reply

        smtp.rcpt = rcpt  # type: ignore[method-assign]
