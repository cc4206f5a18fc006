"""Whether the providers of email, SMS and push take what Belfry sends, and can report back."""

from collections.abc import Iterator

from django.conf import settings

from notifications.models import Channel
from notifications.transports import base
from notifications.transports.queue import account_faults
from operations.doctor.findings import Caution, Finding

_REMEDIES = {
    base.LOGIN_FAILED: "Correct the provider's password, key or token.",
    base.SENDER_REFUSED: "Verify the sender with the provider, or leave its sandbox.",
    base.QUOTA_EXCEEDED: "Raise the account's quota, or wait for it to be renewed.",
    base.ACCOUNT_REFUSED: "Look for a notice in the provider's console.",
}


def accounts() -> Iterator[Finding]:
    for channel, reason, count in account_faults.counts():
        # A user can cause a refusal of push, with a token of somebody else's app.
        yield (Caution if channel == Channel.PUSH else Finding)(
            f"The provider of {channel} refuses this account ({reason}). Deliveries affected: {count}.",
            f"{_REMEDIES[reason]} What waits then goes within an hour. The log has the provider's code.",
        )
    if (provider := settings.BELFRY_EMAIL_PROVIDER) and not settings.BELFRY_EMAIL_CALLBACKS:
        yield Caution(
            f"Callbacks from {provider} cannot be verified, so bounces and complaints are missed.",
            "Set BELFRY_EMAIL_CALLBACK_LOGIN, or for Mailgun BELFRY_EMAIL_SIGNING_KEY.",
        )
    if settings.BELFRY_TWILIO_ACCOUNT and not settings.BELFRY_TWILIO_AUTH_TOKEN:
        yield Caution(
            "Callbacks from Twilio cannot be verified, so failed SMS and STOP may be missed.",
            "Set BELFRY_TWILIO_AUTH_TOKEN.",
        )
