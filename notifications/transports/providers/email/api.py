"""Reads what a provider's API has answered to django-anymail. It needs the extra `anymail`."""

import json
import mimetypes
from email.message import Message
from typing import Any

import requests
from anymail.exceptions import (
    AnymailAPIError,
    AnymailError,
    AnymailInvalidAddress,
    AnymailRecipientsRefused,
    AnymailUnsupportedFeature,
)
from botocore import exceptions as boto
from django.conf import settings
from django.core.mail import EmailMessage

from notifications.transports.base import (
    ACCOUNT_REFUSED,
    LOGIN_FAILED,
    QUOTA_EXCEEDED,
    SENDER_REFUSED,
    Accepted,
    AccountFault,
    DeadAddress,
    GiveUp,
    Retry,
    TransportError,
    UnclearRefusal,
)
from notifications.transports.providers.email import refusals
from notifications.transports.providers.email.connections import Connections
from notifications.transports.providers.http import parse_retry_after

# The keys are the names of SES's errors, and Postmark's error codes.
_ACCOUNT_CODES = {
    "AccountSuspendedException": ACCOUNT_REFUSED,
    "SendingPausedException": ACCOUNT_REFUSED,
    "NotFoundException": ACCOUNT_REFUSED,
    "LimitExceededException": QUOTA_EXCEEDED,
    "MailFromDomainNotVerifiedException": SENDER_REFUSED,
    10: LOGIN_FAILED,
    400: SENDER_REFUSED,
    401: SENDER_REFUSED,
    405: QUOTA_EXCEEDED,
    412: ACCOUNT_REFUSED,
    413: ACCOUNT_REFUSED,
    1235: ACCOUNT_REFUSED,
}
# Mailgun answers 404 for a sender's domain that the account does not have.
_ACCOUNT_STATUSES = {401: LOGIN_FAILED, 402: QUOTA_EXCEEDED, 403: ACCOUNT_REFUSED, 404: SENDER_REFUSED}


def send(connections: Connections, message: EmailMessage) -> Accepted:
    for attachment in message.attachments:
        if isinstance(attachment, Message):
            _relabel(attachment)
    try:
        connections.send(message)
    except AnymailRecipientsRefused:
        pass  # The recipient's status says why.
    except (AnymailError, boto.BotoCoreError) as error:
        raise _failure(error) from None
    sent: Any = message
    statuses = {address.lower(): status for address, status in sent.anymail_status.recipients.items()}
    recipient = statuses[message.to[0].lower()]
    if recipient.status == "rejected":  # The provider has the address on its own list.
        raise DeadAddress("bounced")
    if recipient.status not in {"queued", "sent"}:
        raise GiveUp("bad_address")
    return Accepted(recipient.message_id or "", address=message.to[0])


def _relabel(part: Message) -> None:
    """Gives an attachment a type under which its bytes arrive as they are."""
    is_resend = settings.BELFRY_EMAIL_PROVIDER == "resend"
    if is_resend and (by_name := mimetypes.guess_type(part.get_filename(""))[0]):
        part.set_type(by_name)  # Resend drops an email in which a file's name and type disagree.
    if part.get_content_maintype() != "text":
        return
    # Anymail decodes a text file, and for SendGrid encodes it again as UTF-8.
    content: Any = part.get_payload(decode=True)
    try:
        content.decode()
    except UnicodeDecodeError:
        if is_resend:
            part.set_param("charset", "iso-8859-1")  # Any bytes are valid in it.
        else:
            part.set_type("application/octet-stream")
    else:
        part.set_param("charset", "utf-8")


def _failure(error: Any) -> TransportError:
    cause = error.__cause__ or error
    if isinstance(error, AnymailInvalidAddress):
        return GiveUp("bad_address")
    if isinstance(error, AnymailUnsupportedFeature):
        return GiveUp("unsupported")
    if isinstance(cause, boto.ClientError):
        details, status = cause.response["Error"], cause.response["ResponseMetadata"]["HTTPStatusCode"]
        return _of_answer(status, details.get("Code"), details.get("Message", ""))
    if isinstance(error, AnymailAPIError) and isinstance(error.response, requests.Response):
        answer = error.response
        after = parse_retry_after(answer.headers.get("Retry-After"))
        return _of_answer(answer.status_code, _postmarks_code(answer.text), answer.text, after)
    if isinstance(cause, requests.ReadTimeout | boto.ReadTimeoutError):
        return Retry("timeout")
    if isinstance(cause, requests.RequestException | boto.ConnectionError | boto.HTTPClientError):
        return Retry("unreachable")
    if isinstance(cause, boto.BotoCoreError):  # It has found no credentials, or cannot use them.
        return AccountFault(LOGIN_FAILED, type(cause).__name__)
    return UnclearRefusal("rejected")


def _of_answer(status: int, code: Any, text: str, after: float | None = None) -> TransportError:
    reason = f"http_{status}"
    if status == 408 or status >= 500:
        return Retry(reason, after=after, for_everybody=True)
    if status == 429 and "quota" not in text.lower():
        return Retry(reason, after=after or 1, for_everybody=True)
    if status == 413:
        return GiveUp("too_large")
    # With other statuses the words may be about a field, such as a header that the send named Sender.
    described = (
        refusals.account_reason(text) if status in {401, 403, 429} or code == "MessageRejected" else ""
    )
    if fault := _ACCOUNT_CODES.get(code) or described or _ACCOUNT_STATUSES.get(status):
        return AccountFault(fault, f"{reason} {code or ''}".strip())
    return UnclearRefusal(reason)


def _postmarks_code(text: str) -> int | None:
    try:
        return int(json.loads(text)["ErrorCode"])
    except (ValueError, TypeError, KeyError):
        return None
