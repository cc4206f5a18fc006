"""Sends to Expo's push service, which answers with a ticket and has a receipt for it later."""

import re
from collections.abc import Sequence
from typing import Any

import requests
from django.conf import settings
from requests.adapters import HTTPAdapter

from core.errors import Invalid
from core.text.jsontext import Json, dumps
from notifications.transports.base import (
    LOGIN_FAILED,
    Accepted,
    AccountFault,
    Address,
    DropDevice,
    GiveUp,
    Notice,
    Retry,
    Transport,
    TransportError,
    fit,
)
from notifications.transports.providers.http import parse_retry_after

MAX_PAYLOAD_BYTES = 4096 - 600  # Expo adds the project's name and more on the way to Apple and Google.
RECEIPT_DELAY = 15 * 60  # Expo recommends this wait.
RECEIPTS_AT_ONCE = 1000

_TOKEN = re.compile(r"Expo(nent)?PushToken\[[\w:-]{1,200}\]", re.ASCII)


class Expo(Transport):
    name = "expo"

    def __init__(self) -> None:
        self._session = requests.Session()
        self._session.mount("https://", HTTPAdapter(pool_maxsize=settings.BELFRY_OUTBOUND_THREADS))

    def is_configured(self) -> bool:
        return settings.BELFRY_EXPO

    def clean(self, token: str, keys: Json) -> tuple[str, Json]:
        if not _TOKEN.fullmatch(token):
            raise Invalid.field("token", "Give the whole of Expo's token, as in ExponentPushToken[…].")
        return token, {}

    def send(self, to: Address, notice: Notice) -> Accepted:
        return self._push(to, _message(fit(notice, _size, MAX_PAYLOAD_BYTES)))

    def send_badge(self, to: Address, count: int) -> None:
        self._push(to, {"badge": count, "data": {"type": "badge", "badge": count}, "priority": "normal"})

    def receipts(self, tickets: Sequence[str]) -> dict[str, TransportError | None]:
        """Leaves out the tickets whose receipts are not ready."""
        found = self._post("getReceipts", {"ids": tickets})
        return {ticket: _failure(receipt) for ticket, receipt in found.items()}

    def _push(self, to: Address, message: Json) -> Accepted:
        [ticket] = self._post("send", [{"to": to.token, "ttl": int(settings.BELFRY_PUSH_TTL), **message}])
        if failure := _failure(ticket):
            raise failure
        return Accepted(ticket["id"], ask_after=RECEIPT_DELAY)

    def _post(self, action: str, body: object) -> Any:
        headers = {"Accept": "application/json", "Content-Type": "application/json"}
        if settings.BELFRY_EXPO_ACCESS_TOKEN:
            headers["Authorization"] = f"Bearer {settings.BELFRY_EXPO_ACCESS_TOKEN}"
        try:
            response = self._session.post(
                f"{settings.BELFRY_EXPO_API}/--/api/v2/push/{action}",
                data=dumps(body),
                headers=headers,
                timeout=settings.BELFRY_OUTBOUND_TIMEOUT,
                allow_redirects=False,
            )
            if (status := response.status_code) == 200:
                return response.json()["data"]
        except requests.RequestException as error:
            raise Retry("timeout" if isinstance(error, requests.ReadTimeout) else "unreachable") from None
        after = parse_retry_after(response.headers.get("Retry-After"))
        if status == 429:  # The limit is for each second, and for the whole project.
            raise Retry("http_429", after=after or 1, for_everybody=True)
        if status >= 500:
            raise Retry(f"http_{status}", after=after, for_everybody=True)
        if status in {401, 403}:
            raise _refused_login(f"http_{status}")
        raise GiveUp(f"http_{status}")


def _failure(answer: Json) -> TransportError | None:
    """Reads a ticket or a receipt, which have the same errors."""
    if answer["status"] == "ok":
        return None
    match code := (answer.get("details") or {}).get("error"):
        case "DeviceNotRegistered":
            return DropDevice("unregistered")
        case "MessageTooBig":
            return GiveUp("too_large")
        case "MessageRateExceeded":
            return Retry("rate_exceeded")
        case "InvalidCredentials" | "MismatchSenderId":
            return _refused_login(code)
        case "DeveloperError":
            return GiveUp("expo_error")
    return Retry("expo_error")


def _refused_login(code: str) -> AccountFault:
    """It pauses nothing, since any user can register a token of some other project."""
    return AccountFault(LOGIN_FAILED, code, for_everybody=False)


def _message(notice: Notice) -> Json:
    message = {
        "title": notice.title,
        "body": notice.body,
        "data": {**notice.data, **notice.extras, "url": notice.url},
        "badge": notice.badge,
        "sound": "default",
        "priority": "high",  # At normal priority a dozing phone would show it late.
    }
    if notice.image:
        message |= {"richContent": {"image": notice.image}, "mutableContent": True}
    return message


def _size(notice: Notice) -> int:
    """For Android, Expo writes `data` as a JSON text inside JSON."""
    message = _message(notice)
    return len(dumps(message | {"data": dumps(message["data"]).decode()}))
