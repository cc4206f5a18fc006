"""Sends Web Push (RFC 8030). pywebpush encrypts, and Belfry's guarded client makes the request."""

import base64
from dataclasses import replace
from importlib import import_module

from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings

from core.errors import Invalid
from core.text.jsontext import Json, dumps
from notifications import destinations
from notifications.transports.base import Address, DropDevice, GiveUp, Notice, Retry, Transport, fit, shed
from notifications.transports.providers import addresses, http
from notifications.transports.providers.webpush import vapid

# The RFC promises 4,096 bytes, but Mozilla passes a push on to Android in base64, inside 4,096 of its own.
# No endpoint tells Android from a desktop. The encryption's header, padding and tag take 103 bytes.
MAX_PAYLOAD_BYTES = 2800 - 103
_BYTES_FOR_TEXT = 200
_THROTTLED = {406, 429}  # Windows' service says it with 406.


class WebPush(Transport):
    name = "webpush"

    def clean(self, token: str, keys: Json) -> tuple[str, Json]:
        try:
            endpoint = _guard().check_url(token)
            self.provider_of(token)
        except ValueError as error:
            raise Invalid.field("endpoint", str(error), code="endpoint_refused") from None
        try:
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), _decoded(keys.get("p256dh"), 65))
            _decoded(keys.get("auth"), 16)
        except ValueError:
            raise Invalid.field(
                "keys", "Give `p256dh` and `auth` as the browser's subscription has them."
            ) from None
        return endpoint.url, {"p256dh": keys["p256dh"], "auth": keys["auth"]}

    def provider_of(self, token: str) -> str:
        url = addresses.split(token)
        if url.scheme != "https":
            raise ValueError("Use HTTPS.")
        service = addresses.bare_host(url) + ("" if url.port in {None, 443} else f":{url.port}")
        for known in map(str.lower, settings.BELFRY_WEB_PUSH_HOSTS):
            if service == known or service.endswith(f".{known}"):
                return f"{self.name}:{known}"
        raise ValueError("This is not a known push service. BELFRY_WEB_PUSH_HOSTS lists them.")

    def prepare(self) -> None:
        self._key = vapid.private_pem()

    def send(self, to: Address, notice: Notice) -> None:
        try:
            self.provider_of(to.token)
        except ValueError:
            raise GiveUp("endpoint_refused") from None
        url = addresses.split(to.token)
        origin = f"https://{url.host}" + ("" if url.port in {None, 443} else f":{url.port}")
        payload = _payload(_fitted(notice, to))
        # Imported late, since it brings aiohttp, which would slow the start of every process.
        pusher = import_module("pywebpush").WebPusher({"endpoint": to.token, "keys": to.keys})
        headers = {
            "Authorization": vapid.authorization(self._key, origin),
            "Content-Encoding": "aes128gcm",
            "Content-Type": "application/octet-stream",
            "TTL": str(int(settings.BELFRY_PUSH_TTL)),
            "Topic": notice.topic,
            "Urgency": "high" if notice.urgent else "normal",
        }
        answer = http.post(to.token, body=pusher.encode(payload)["body"], headers=headers, guard=_guard())
        if answer.status in {404, 410}:
            raise DropDevice("unregistered")
        if answer.status in {408, *_THROTTLED} or answer.status >= 500:
            # A service throttles each subscription, and a user can flood their own.
            raise Retry(f"http_{answer.status}", after=answer.retry_after, for_everybody=answer.status >= 500)
        if not 200 <= answer.status < 300:
            raise GiveUp(f"http_{answer.status}")


def _guard() -> addresses.Guard:
    return addresses.Guard(tuple(settings.BELFRY_WEB_PUSH_PRIVATE_NETWORKS))


def _fitted(notice: Notice, to: Address) -> Notice:
    """A link cannot be shortened, so one that leaves no space for the text gives way to the inbox's."""
    notice = shed(notice, lambda shorter: len(_payload(shorter)), MAX_PAYLOAD_BYTES)
    if len(_payload(replace(notice, title="", body=""))) > MAX_PAYLOAD_BYTES - _BYTES_FOR_TEXT:
        notice = replace(notice, url=destinations.inbox(to.user, notice.tenant))
    return fit(notice, lambda shorter: len(_payload(shorter)), MAX_PAYLOAD_BYTES)


def _payload(notice: Notice) -> bytes:
    extras = {"image": notice.image, "icon": notice.icon, "actions": notice.actions}
    return dumps(
        {
            "title": notice.title,
            "body": notice.body,
            "url": notice.url,
            "tag": notice.topic,
            "badge": notice.badge,
            "data": dict(notice.data),
            **{name: value for name, value in extras.items() if value},
        }
    )


def _decoded(text: object, length: int) -> bytes:
    if not isinstance(text, str):
        raise ValueError(text)
    raw = base64.b64decode(text + "=" * (-len(text) % 4), altchars="-_", validate=True)
    if len(raw) != length:
        raise ValueError(text)
    return raw
