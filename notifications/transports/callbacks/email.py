"""Takes an email provider's callback, which django-anymail verifies and parses. It needs that extra."""

from collections.abc import Callable
from typing import Any

from anymail.exceptions import AnymailConfigurationError, AnymailError
from anymail.signals import EventType, RejectReason
from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone
from django.utils.module_loading import import_string

from core.db.batches import batched
from core.db.transactions import atomic
from core.errors import Forbidden, Invalid
from core.http import thread_pools
from core.text.jsontext import Json
from notifications.transports import suppressions
from notifications.transports.queue import receipts
from notifications.transports.queue.receipts import BOUNCED, Report, Verdict
from notifications.transports.suppressions import Finding, Reason

_VIEWS = {
    "amazon_ses": "AmazonSESTrackingWebhookView",
    "mailgun": "MailgunTrackingWebhookView",
    "postmark": "PostmarkTrackingWebhookView",
    "resend": "ResendTrackingWebhookView",
    "sendgrid": "SendGridTrackingWebhookView",
}
# Anymail calls a full mailbox or a blocked sender a bounce too. These find the address itself to be dead.
_IS_HARD: dict[str, Callable[[Json], bool]] = {
    "amazon_ses": lambda raw: raw["bounce"]["bounceType"] == "Permanent",
    "mailgun": lambda raw: raw.get("event-data", {}).get("reason") in {"bounce", "suppress-bounce"},
    "postmark": lambda raw: raw.get("Type", raw.get("SuppressionReason")) == "HardBounce",
    "resend": lambda raw: raw["data"].get("bounce", {}).get("type") == "Permanent",
    "sendgrid": lambda raw: raw.get("type", "bounce") == "bounce",
}
_MALFORMED = (AnymailError, AnymailConfigurationError, AttributeError, LookupError, TypeError, ValueError)
_EVENTS_AT_ONCE = 200


def take(request: HttpRequest) -> None:
    provider = settings.BELFRY_EMAIL_PROVIDER
    if not settings.BELFRY_EMAIL_CALLBACKS:
        raise Forbidden(
            "This server cannot verify callbacks. Its BELFRY_EMAIL_CALLBACK_LOGIN or "
            "BELFRY_EMAIL_SIGNING_KEY must be set.",
            code="unverified",
        )
    view = import_string(f"anymail.webhooks.{provider}.{_VIEWS[provider]}")()
    try:
        view.run_validators(request)
    except (*_MALFORMED, RecursionError):
        raise Forbidden("The callback's password or signature is wrong.", code="unverified") from None
    try:
        news = [_read(event, provider) for event in view.parse_events(request) if event.recipient]
    except _MALFORMED:
        raise Invalid(f"This is not a tracking event of {view.esp_name}.") from None
    for part in batched(news, _EVENTS_AT_ONCE):
        _store(part)
        if len(part) == _EVENTS_AT_ONCE:
            thread_pools.move_to(thread_pools.BULK)


@atomic
def _store(news: list[tuple[Report | None, Finding | None]]) -> None:
    suppressions.learn([finding for _report, finding in news if finding])
    receipts.hear([report for report, _finding in news if report])


def _read(event: Any, provider: str) -> tuple[Report | None, Finding | None]:
    """Returns what the event says of its message, and what it says of its address."""
    raw, name = event.esp_event, event.event_type
    at = min(event.timestamp or timezone.now(), timezone.now())

    def report(verdict: Verdict, reason: str = "") -> Report | None:
        key = event.message_id and receipts.key_of("email", event.message_id, event.recipient)
        return Report(key, verdict, reason) if key else None

    def finding(reason: Reason | None) -> Finding:
        return Finding(event.recipient, reason, at)

    if name == EventType.DELIVERED:
        return report(Verdict.DELIVERED), None
    is_known_dead = event.reject_reason in {RejectReason.BOUNCED, RejectReason.INVALID}
    if _IS_HARD[provider](raw) if name == EventType.BOUNCED else name == EventType.REJECTED and is_known_dead:
        return report(Verdict.BOUNCED, BOUNCED), finding(Reason.BOUNCED)
    if name == EventType.BOUNCED:
        return report(Verdict.FAILED, BOUNCED), None
    is_refused = raw.get("type") in {"email.failed", "email.suppressed"}
    if is_refused or name in {EventType.REJECTED, EventType.FAILED}:
        return report(Verdict.FAILED, "rejected"), None
    # SendGrid's groups are lists of some other sender's, and SES also passes on "this is not spam".
    if raw.get("event") in {"group_unsubscribe", "group_resubscribe"} or event.description == "not-spam":
        return None, None
    reasons = {
        EventType.COMPLAINED: Reason.COMPLAINED,
        EventType.UNSUBSCRIBED: Reason.UNSUBSCRIBED,
        EventType.SUBSCRIBED: None,
    }
    return None, finding(reasons[name]) if name in reasons else None
