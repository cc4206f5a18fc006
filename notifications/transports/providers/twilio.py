"""Sends SMS through Twilio's own package."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import requests
from django.conf import settings

from notifications import destinations
from notifications.transports.base import (
    STOPPED,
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
_FINAL = {21211: "bad_address", 21610: STOPPED, 21614: "bad_address"}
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

    def send(self, to: Address, notice: Notice) -> None:
        sender = settings.BELFRY_TWILIO_FROM
        is_service = sender.startswith("MG") and len(sender) == 34
        try:
            self._messages.create(
                to=to.token,
                body=_text(notice, to),
                **{"messaging_service_sid" if is_service else "from_": sender},
            )
        except _library("twilio.base.exceptions").TwilioException as error:
            raise _failure(error.status, error.code) from None
        except requests.RequestException as error:
            raise Retry("timeout" if isinstance(error, requests.ReadTimeout) else "unreachable") from None

    @cached_property
    def _messages(self) -> Any:
        account = settings.BELFRY_TWILIO_ACCOUNT
        http = _library("twilio.http.http_client").TwilioHttpClient(timeout=settings.BELFRY_OUTBOUND_TIMEOUT)
        client = _library("twilio.rest").Client(
            settings.BELFRY_TWILIO_KEY or account, settings.BELFRY_TWILIO_SECRET, account, http_client=http
        )
        client.api.base_url = settings.BELFRY_TWILIO_API
        return client.messages


def _failure(status: int, code: object) -> TransportError:
    if status == 401:
        return Retry("provider_login_failed")
    if status == 429 or status >= 500:
        return Retry(f"http_{status}")
    if not isinstance(code, int) or code == status:  # The library gives the status for a missing code.
        return GiveUp(f"http_{status}")
    return (Retry if code in _QUEUE_IS_FULL else GiveUp)(_FINAL.get(code, f"twilio_{code}"))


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
