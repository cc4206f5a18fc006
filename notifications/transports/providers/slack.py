"""Calls Slack's `chat.postMessage`, through Slack's own package."""

import html
import re
from functools import cached_property
from http.client import HTTPException
from typing import Any
from urllib.parse import quote

from django.conf import settings

from core.errors import Invalid
from core.text.jsontext import Json
from notifications.transports.base import (
    LOGIN_FAILED,
    AccountFault,
    Address,
    GiveUp,
    Notice,
    Retry,
    Transport,
    TransportError,
    fit,
)
from notifications.transports.providers.extras import require
from notifications.transports.providers.http import parse_retry_after

MAX_CHARACTERS = 4000  # Slack splits a longer text into several messages
_MAX_LINK = 3000
_ID = re.compile("[CDGUW][A-Z0-9]{2,31}")
_ERROR = re.compile("[a-z_]{1,32}")
# The operator can mend these, so the message waits and the device stays.
_LOGIN_FAILED = {
    "account_inactive",
    "invalid_auth",
    "missing_scope",
    "not_authed",
    "token_expired",
    "token_revoked",
}
_PASSING = {
    "fatal_error",
    "internal_error",
    "rate_limited",
    "ratelimited",
    "request_timeout",
    "service_unavailable",
}


class Slack(Transport):
    name = "slack"
    channel = "slack"
    shared_tokens = True

    def is_configured(self) -> bool:
        return bool(settings.BELFRY_SLACK_TOKEN)

    def check(self) -> None:
        _library("slack_sdk")

    def clean(self, token: str, keys: Json) -> tuple[str, Json]:
        if not _ID.fullmatch(token):
            raise Invalid.field("token", "Give the id of a member or a channel, such as U012AB3CD.")
        return token, {}

    def send(self, to: Address, notice: Notice) -> None:
        text = _text(fit(notice, lambda shorter: len(_text(shorter)), MAX_CHARACTERS))
        try:
            # With these options, Slack finds no formatting, mention or link in the text by itself.
            self._client.chat_postMessage(
                channel=to.token,
                text=text,
                mrkdwn=False,
                parse="none",
                link_names=False,
                unfurl_links=False,
                unfurl_media=False,
            )
        except _library("slack_sdk.errors").SlackApiError as error:
            raise _failure(error.response) from None
        except (OSError, HTTPException) as error:
            raise Retry("timeout" if isinstance(error, TimeoutError) else "unreachable") from None

    @cached_property
    def _client(self) -> Any:
        return _library("slack_sdk").WebClient(
            settings.BELFRY_SLACK_TOKEN,
            base_url=f"{settings.BELFRY_SLACK_API}/api/",
            timeout=settings.BELFRY_OUTBOUND_TIMEOUT,
            retry_handlers=[],  # The queue retries.
        )


def _failure(response: Any) -> TransportError:
    """Slack answers most errors with 200."""
    status, code = response.status_code, str(response.get("error"))
    if code in _LOGIN_FAILED:
        return AccountFault(LOGIN_FAILED, code)
    if status == 429 or status >= 500:
        after = parse_retry_after(response.headers.get("Retry-After"))
        return Retry(f"http_{status}", after=after, for_everybody=True)
    reason = f"slack_{code}" if _ERROR.fullmatch(code) else f"http_{status}"
    return (Retry if code in _PASSING else GiveUp)(reason)


def _text(notice: Notice) -> str:
    """Mentions and links are made with < and >, so no user's text has them. The link shows its address."""
    words = [html.escape(part, quote=False) for part in (notice.title, notice.body) if part]
    link = html.escape(quote(notice.url, safe="!#$%&'()*+,/:;=?@[]~"), quote=False)
    return "\n".join([*words, f"<{link}>"] if 0 < len(link) <= _MAX_LINK else words)


def _library(module: str) -> Any:
    return require(module, extra="slack")
