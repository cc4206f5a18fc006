"""Sends to the Apple Push Notification service, through aioapns on an event loop of its own."""

import asyncio
import json
import re
import threading
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.serialization import load_pem_private_key
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from core.errors import Invalid
from core.text.jsontext import Json
from notifications.transports.base import (
    LOGIN_FAILED,
    AccountFault,
    Address,
    DropDevice,
    GiveUp,
    Notice,
    Retry,
    Transport,
    fit,
)
from notifications.transports.providers.extras import require

MAX_PAYLOAD_BYTES = 4096
_PASSING = {"ExpiredProviderToken", "IdleTimeout"}  # A new connection mends these.
_KEY_REFUSED = {"InvalidProviderToken", "MissingProviderToken", "BadTopic", "TopicDisallowed"}


class Apns(Transport):
    name = "apns"
    # Only the loop's thread touches these.
    _pool: Any = None
    _token: Any = None

    def is_configured(self) -> bool:
        return bool(settings.BELFRY_APNS_KEY_FILE)

    def check(self) -> None:
        require("aioapns", extra="apns")
        _signing_key()

    def clean(self, token: str, keys: Json) -> tuple[str, Json]:
        if not re.fullmatch(r"([0-9a-fA-F]{2}){16,200}", token):
            raise Invalid.field("token", "Give the device token in hexadecimal, without spaces.")
        return token.lower(), {}

    def prepare(self) -> None:
        self._loop  # noqa: B018  # It is made here, so that threads do not race to make it.

    def send(self, to: Address, notice: Notice) -> None:
        self._push(to, _payload(fit(notice, _size, MAX_PAYLOAD_BYTES)), topic=notice.topic)

    def send_badge(self, to: Address, count: int) -> None:
        self._push(to, {"type": "badge", "aps": {"badge": count}}, topic="badge")

    def _push(self, to: Address, payload: Json, *, topic: str) -> None:
        aioapns = require("aioapns", extra="apns")
        request = aioapns.NotificationRequest(
            device_token=to.token,
            message=payload,
            time_to_live=int(settings.BELFRY_PUSH_TTL),
            priority=10,
            collapse_key=topic,
            push_type=aioapns.PushType.ALERT,
        )
        result = asyncio.run_coroutine_threadsafe(self._send(aioapns, request), self._loop).result()
        if result.is_successful:
            return
        status = int(result.status)
        if status == 410:
            raise DropDevice("unregistered")
        if result.description in _KEY_REFUSED:
            raise AccountFault(LOGIN_FAILED, result.description)
        reason = re.sub(r"(?<!^)(?=[A-Z])", "_", re.sub(r"[^A-Za-z]", "", result.description)).lower()
        raise (Retry if status == 429 or status >= 500 or result.description in _PASSING else GiveUp)(reason)

    async def _send(self, aioapns: Any, request: Any) -> Any:
        connection = import_module("notifications.transports.providers.apns.connection")
        token = self._token = self._token or connection.new_token(_signing_key())
        pool = self._pool = self._pool or connection.Pool(token)
        try:
            result = await asyncio.wait_for(pool.send_notification(request), settings.BELFRY_OUTBOUND_TIMEOUT)
        except TimeoutError:
            self._abandon(pool)
            raise Retry("timeout") from None
        except aioapns.exceptions.MaxAttemptsExceeded:
            raise Retry("unreachable") from None
        if result.description == "ExpiredProviderToken" and self._pool is pool:
            self._token = None
        if result.description in _PASSING:
            self._abandon(pool)
        return result

    def _abandon(self, pool: Any) -> None:
        """Later calls get new connections. The old ones close once the calls on them have had their time."""
        if self._pool is pool:
            self._pool = None
            self._loop.call_later(settings.BELFRY_OUTBOUND_TIMEOUT, pool.close)
        for connection in pool.connections:
            # aioapns would raise when it came to settle a request that has been cancelled.
            connection.requests = {
                key: future for key, future in connection.requests.items() if not future.done()
            }

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        loop = asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, name="apns", daemon=True).start()
        return loop


def _signing_key() -> str:
    try:
        pem = Path(settings.BELFRY_APNS_KEY_FILE).read_text()
        load_pem_private_key(pem.encode(), password=None)
    except (OSError, ValueError, TypeError):
        raise ImproperlyConfigured("BELFRY_APNS_KEY_FILE must name a .p8 key that can be read.") from None
    return pem


def _payload(notice: Notice) -> Json:
    aps = {"alert": {"title": notice.title, "body": notice.body}, "badge": notice.badge, "sound": "default"}
    if notice.extras:
        aps["mutable-content"] = 1  # The app's extension can then fetch the picture and add the buttons.
    return {**notice.data, **notice.extras, "url": notice.url, "aps": aps}


def _size(notice: Notice) -> int:
    return len(json.dumps(_payload(notice), ensure_ascii=False).encode())  # aioapns writes it so.
