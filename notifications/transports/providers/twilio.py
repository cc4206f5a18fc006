"""Sends SMS through Twilio's own package."""

import re
from dataclasses import replace
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import requests
from django.conf import settings

from core.http.paths import under_prefix
from notifications import destinations
from notifications.transports.base import (
    ACCOUNT_FAULTS,
    ACCOUNT_REFUSED,
    LOGIN_FAILED,
    QUOTA_EXCEEDED,
    SENDER_REFUSED,
    STOPPED,
    Accepted,
    AccountFault,
    Address,
    GiveUp,
    Notice,
    Retry,
    Transport,
    TransportError,
    fit,
)
from notifications.transports.providers import gsm
from notifications.transports.providers.extras import require

# The keys are Twilio's error codes.
REASONS = {
    21610: STOPPED,
    63038: QUOTA_EXCEEDED,
    **dict.fromkeys([21211, 21614], "bad_address"),
    **dict.fromkeys([20005, 21608, 21609, 30002], ACCOUNT_REFUSED),
    **dict.fromkeys([21212, 21606, 21659, 21701, 21703, 21704, 30032, 30034], SENDER_REFUSED),
}
_FOR_SOME_NUMBERS = {21212, 21606, 21608, 21659, 21703}  # These may depend on the recipient's number.
_PUBLIC_HOST = re.compile(r"(?!127\.)[a-z0-9-]+(\.[a-z0-9-]+)+")  # Twilio refuses a callback to any other.
_QUEUE_IS_FULL = {21611, 30001}


class Twilio(Transport):
    name = "twilio"
    channel = "sms"

    def is_configured(self) -> bool:
        return bool(settings.BELFRY_TWILIO_ACCOUNT)

    def check(self) -> None:
        _library("twilio")

    def prepare(self) -> None:
        self._messages  # noqa: B018  # It is made here, so that threads do not race to make it.

    def send(self, to: Address, notice: Notice) -> Accepted:
        sender = settings.BELFRY_TWILIO_FROM
        is_service = sender.startswith("MG") and len(sender) == 34
        is_public = _PUBLIC_HOST.fullmatch(urlsplit(settings.BELFRY_PUBLIC_URL).hostname or "")
        reporting = (
            {"status_callback": callback_url()} if is_public and settings.BELFRY_TWILIO_AUTH_TOKEN else {}
        )
        try:
            message = self._messages.create(
                to=to.token,
                body=_text(notice, to),
                **{"messaging_service_sid" if is_service else "from_": sender},
                **reporting,
            )
        except _library("twilio.base.exceptions").TwilioException as error:
            raise _failure(error.status, error.code) from None
        except requests.RequestException as error:
            raise Retry("timeout" if isinstance(error, requests.ReadTimeout) else "unreachable") from None
        return Accepted(message.sid)

    @cached_property
    def _messages(self) -> Any:
        account = settings.BELFRY_TWILIO_ACCOUNT
        http = _library("twilio.http.http_client").TwilioHttpClient(timeout=settings.BELFRY_OUTBOUND_TIMEOUT)
        client = _library("twilio.rest").Client(
            settings.BELFRY_TWILIO_KEY or account, settings.BELFRY_TWILIO_SECRET, account, http_client=http
        )
        client.api.base_url = settings.BELFRY_TWILIO_API
        return client.messages


def callback_url() -> str:
    return settings.BELFRY_PUBLIC_URL + under_prefix("/hooks/sms/twilio")


def _failure(status: int, code: object) -> TransportError:
    if status == 401:
        return AccountFault(LOGIN_FAILED, "http_401")
    if isinstance(code, int) and REASONS.get(code) in ACCOUNT_FAULTS:
        return AccountFault(REASONS[code], str(code), for_everybody=code not in _FOR_SOME_NUMBERS)
    if status == 429 or status >= 500:
        return Retry(f"http_{status}")
    if not isinstance(code, int) or code == status:  # The library gives the status for a missing code.
        return GiveUp(f"http_{status}")
    return (Retry if code in _QUEUE_IS_FULL else GiveUp)(REASONS.get(code, f"twilio_{code}"))


def _text(notice: Notice, to: Address) -> str:
    """A link cannot be shortened, so one that would crowd out the text is left out."""
    limit = settings.BELFRY_SMS_LENGTH
    inbox = destinations.inbox(to.user, notice.tenant)
    leads_nowhere = notice.url == inbox and notice.data.get("type") != "summary"
    if leads_nowhere or len(notice.url) > limit * 2 // 3:
        notice = replace(notice, url="")
    return _joined(fit(notice, lambda shorter: len(_joined(shorter).encode("utf-16-le")) // 2, limit))


def _joined(notice: Notice) -> str:
    """One … would put the whole text in Unicode, which takes more than twice the segments."""
    words = "\n".join(filter(None, (notice.title, notice.body))).replace("…", "...")
    return "\n".join(filter(None, (gsm.simplified(words), notice.url)))


def _library(module: str) -> Any:
    return require(module, extra="sms")
