"""Sends to Firebase Cloud Messaging, HTTP v1, through firebase-admin."""

import json
import re
import time
from functools import cached_property
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from requests.adapters import HTTPAdapter

from core.errors import Invalid
from core.ids import new_text_id
from core.text.jsontext import Json, dumps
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
from notifications.transports.providers.http import parse_retry_after

MAX_PAYLOAD_BYTES = 4096 - 400  # FCM adds some on the way to APNs.
_MAX_TTL = 28 * 24 * 3600
_QUOTA_WAIT = 60  # Google asks for a minute when a 429 names no time.
_INSTALLATION_ID = re.compile(r"[A-Za-z0-9_-]{22}")  # A registration token is far longer.


class Fcm(Transport):
    name = "fcm"

    def is_configured(self) -> bool:
        return bool(settings.BELFRY_FCM_CREDENTIALS_FILE)

    def check(self) -> None:
        self._credentials()

    def clean(self, token: str, keys: Json) -> tuple[str, Json]:
        if not (token.isascii() and token.isprintable()) or " " in token:
            raise Invalid.field(
                "token", "Give the installation id or the token as Firebase gave it to the app."
            )
        return token, {}

    def prepare(self) -> None:
        self._app  # noqa: B018  # It is made here, so that threads do not race to make it.

    def send(self, to: Address, notice: Notice) -> None:
        messaging = _library("firebase_admin.messaging")
        self._push(to, _message(messaging, fit(notice, _size, MAX_PAYLOAD_BYTES)))

    def send_badge(self, to: Address, count: int) -> None:
        self._push(to, _badge_message(_library("firebase_admin.messaging"), count))

    def _push(self, to: Address, message: Any) -> None:
        messaging = _library("firebase_admin.messaging")
        if _INSTALLATION_ID.fullmatch(to.token):
            message.fid = to.token
        else:
            # Google deprecates `token`, but `fid` does not take the registration tokens that older apps have.
            message.token = to.token
        try:
            messaging.send(message, app=self._app)
        except messaging.UnregisteredError:
            raise DropDevice("unregistered") from None
        except _library("google.auth.exceptions").RefreshError:
            raise AccountFault(LOGIN_FAILED) from None
        except _library("google.auth.exceptions").GoogleAuthError:
            raise Retry("unreachable") from None
        except _library("firebase_admin.exceptions").FirebaseError as error:
            response = error.http_response
            if response is None:
                raise Retry("timeout" if error.code == "DEADLINE_EXCEEDED" else "unreachable") from None
            status, after = response.status_code, parse_retry_after(response.headers.get("Retry-After"))
            if status == 429:  # The quota may be that of this one device.
                raise Retry("http_429", after=after or _QUOTA_WAIT) from None
            if status >= 500:
                raise Retry(f"http_{status}", after=after, for_everybody=True) from None
            if status in {401, 403} and not isinstance(error, messaging.SenderIdMismatchError):
                # The project's key for Apple may be at fault, which is nothing to its Android devices.
                raise AccountFault(LOGIN_FAILED, f"http_{status}", for_everybody=False) from None
            raise GiveUp(f"http_{status}") from None

    @cached_property
    def _app(self) -> Any:
        options = {"httpTimeout": settings.BELFRY_OUTBOUND_TIMEOUT}
        app = _library("firebase_admin").initialize_app(self._credentials(), options, name=new_text_id())
        # The library's own retries sleep through any Retry-After on the calling thread, and have no switch.
        session = _library("firebase_admin.messaging")._get_messaging_service(app)._client.session
        for prefix in list(session.adapters):
            session.mount(prefix, HTTPAdapter(pool_maxsize=settings.BELFRY_OUTBOUND_THREADS))
        return app

    def _credentials(self) -> Any:
        try:
            return _library("firebase_admin.credentials").Certificate(settings.BELFRY_FCM_CREDENTIALS_FILE)
        except (OSError, ValueError):
            raise ImproperlyConfigured(
                "BELFRY_FCM_CREDENTIALS_FILE must name a service account's JSON file that can be read."
            ) from None


def _library(module: str) -> Any:
    return require(module, extra="fcm")


def _data(notice: Notice) -> dict[str, str]:
    """FCM takes only texts, so any other value goes as JSON."""
    texts = {
        name: value if isinstance(value, str) else dumps(value).decode()
        for name, value in notice.data.items()
    }
    return {**texts, **notice.extras, "url": notice.url, "badge": str(notice.badge)}


def _size(notice: Notice) -> int:
    return len(
        json.dumps([notice.title, notice.body, notice.image, _data(notice)], ensure_ascii=False).encode()
    )


def _message(messaging: Any, notice: Notice) -> Any:
    """Each platform has its own way to say how long a push is kept. Left unsaid, it is about a month."""
    ttl = int(min(settings.BELFRY_PUSH_TTL, _MAX_TTL))
    return messaging.Message(
        notification=messaging.Notification(
            title=notice.title, body=notice.body or None, image=notice.image or None
        ),
        data=_data(notice),
        android=messaging.AndroidConfig(
            priority="high",  # At normal priority a dozing phone would show it late.
            ttl=ttl,
            notification=messaging.AndroidNotification(tag=notice.topic, notification_count=notice.badge),
        ),
        apns=messaging.APNSConfig(
            headers={"apns-collapse-id": notice.topic, "apns-expiration": str(int(time.time()) + ttl)},
            payload=messaging.APNSPayload(
                messaging.Aps(
                    badge=notice.badge, sound="default", mutable_content=bool(notice.extras) or None
                )
            ),
        ),
        webpush=messaging.WebpushConfig(headers={"TTL": str(ttl)}),
    )


def _badge_message(messaging: Any, count: int) -> Any:
    """iOS sets the badge itself. On Android the app does, from `data`."""
    ttl = int(min(settings.BELFRY_PUSH_TTL, _MAX_TTL))
    return messaging.Message(
        data={"type": "badge", "badge": str(count)},
        android=messaging.AndroidConfig(priority="normal", ttl=ttl, collapse_key="badge"),
        apns=messaging.APNSConfig(
            headers={"apns-collapse-id": "badge", "apns-expiration": str(int(time.time()) + ttl)},
            payload=messaging.APNSPayload(messaging.Aps(badge=count)),
        ),
        webpush=messaging.WebpushConfig(headers={"TTL": str(ttl)}),
    )
