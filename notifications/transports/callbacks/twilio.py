"""Takes Twilio's callbacks: the status of an SMS that Belfry sent, and a STOP or START in answer to one."""

from django.conf import settings
from django.http import HttpRequest, QueryDict
from django.utils import timezone

from core.db.transactions import atomic
from core.errors import Forbidden, Invalid
from notifications.transports import suppressions
from notifications.transports.base import STOPPED
from notifications.transports.channels import sms
from notifications.transports.providers import twilio
from notifications.transports.providers.extras import require
from notifications.transports.queue import receipts
from notifications.transports.queue.receipts import BOUNCED, Report, Verdict

# Twilio obeys these by itself. With words of a service's own, it names their meaning in OptOutType.
_STOP_WORDS = {"STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT"}
_START_WORDS = {"START", "YES", "UNSTOP"}


def take(request: HttpRequest) -> None:
    _verify(request)
    if not (message_id := request.POST.get("MessageSid")):
        raise Invalid.field("MessageSid", "This field is required.")
    key = receipts.key_of(twilio.Twilio.name, message_id)
    if request.POST.get("MessageStatus", "received") == "received":
        _take_answer(key, request.POST)
    else:
        _take_status(key, request.POST)


def _verify(request: HttpRequest) -> None:
    """The signature covers the address that Twilio called, which a proxy may have changed since."""
    if not (token := settings.BELFRY_TWILIO_AUTH_TOKEN):
        raise Forbidden(
            "This server cannot verify callbacks without BELFRY_TWILIO_AUTH_TOKEN.", code="unverified"
        )
    validator = require("twilio.request_validator", extra="sms").RequestValidator(token)
    url = "?".join(filter(None, (twilio.callback_url(), request.META.get("QUERY_STRING"))))
    signature = request.headers.get("X-Twilio-Signature", "")
    is_form = request.content_type == "application/x-www-form-urlencoded"
    if not (is_form and validator.validate(url, request.POST, signature)):
        raise Forbidden(f"The signature is not Twilio's for {twilio.callback_url()}.", code="unverified")


@atomic
def _take_status(key: str, form: QueryDict) -> None:
    status, code = form["MessageStatus"], str(form.get("ErrorCode", ""))
    if status in {"delivered", "read"}:
        receipts.hear([Report(key, Verdict.DELIVERED)])
    elif status in {"failed", "undelivered"}:
        reason = twilio.REASONS.get(int(code) if code.isdecimal() else 0, BOUNCED)
        number = str(form.get("To", ""))
        for receipt in receipts.hear([Report(key, Verdict.FAILED, reason, f"twilio {code}".strip())]):
            sent_at = receipt.sent_at or timezone.now()
            if reason == STOPPED and not suppressions.is_reinstated(number, since=sent_at):
                sms.stop(number)


@atomic
def _take_answer(key: str, form: QueryDict) -> None:
    """The answer gets a receipt of its own, by which a repeat is known."""
    word = str(form.get("OptOutType") or form.get("Body", "")).strip().upper()
    number = str(form.get("From", ""))
    if word in _STOP_WORDS | _START_WORDS and receipts.hear([Report(key, Verdict.DELIVERED)]):
        if word in _STOP_WORDS:
            sms.stop(number)
        else:
            sms.start(number)
            suppressions.reinstate(number, timezone.now())
