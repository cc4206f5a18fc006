"""Hands an email to the mail server or to a provider's API, and says how that went."""

from importlib import import_module

from django.conf import settings
from django.core.mail import EmailMessage

from notifications.transports.base import (
    SENDER_REFUSED,
    Accepted,
    AccountFault,
    Address,
    DeadAddress,
    GiveUp,
    Notice,
    Transport,
)
from notifications.transports.providers.email import refusals
from notifications.transports.providers.email.composing import compose
from notifications.transports.providers.email.connections import Connections
from notifications.transports.providers.extras import require


class Email(Transport):
    name = channel = "email"

    def __init__(self) -> None:
        self.connections = Connections()

    def is_configured(self) -> bool:
        return settings.BELFRY_EMAIL_CONFIGURED

    def check(self) -> None:
        if settings.BELFRY_EMAIL_PROVIDER:
            for module in ("anymail", "boto3"):
                require(module, extra="anymail")

    def send(self, to: Address, notice: Notice) -> Accepted:
        try:
            message = compose(to, notice)
            if settings.BELFRY_EMAIL_PROVIDER:
                api = import_module("notifications.transports.providers.email.api")
                return api.send(self.connections, message)
            return _by_smtp(self.connections, message, notice.envelope.waits_for_copies)
        except ValueError:
            raise GiveUp("bad_address") from None
        except AccountFault as fault:
            # One workspace's sender, which nobody has verified, must not hold up the mail of all the others.
            is_about_sender = fault.reason == SENDER_REFUSED or fault.code.startswith("http_403")
            if is_about_sender and message.from_email != settings.DEFAULT_FROM_EMAIL:
                raise AccountFault(fault.reason, fault.code, for_everybody=False) from None
            raise


def _by_smtp(connections: Connections, message: EmailMessage, waits_for_copies: bool) -> Accepted:
    try:
        refused = connections.send(message, waits_for_copies=waits_for_copies)
    except OSError as error:  # SMTP's errors are among these.
        raise refusals.of_smtp(error) from None
    dead = [copy for copy, reply in refused.items() if isinstance(refusals.of_recipient(*reply), DeadAddress)]
    reason = "copy_refused" if refused else ""
    return Accepted(dead_copies=dead, reason=reason)
