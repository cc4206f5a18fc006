"""Pusher's signatures. Each is a hex HMAC-SHA256 with the app's secret."""

import hmac

from pusher_protocol.models import App


def sign(app: App, text: bytes) -> str:
    # `hmac.digest` would give up the GIL for each call of a batch, and then wait for the busy event loop.
    return hmac.new(app.secret.encode(), text, "sha256").hexdigest()


def matches(given: object, expected: str) -> bool:
    return isinstance(given, str) and given.isascii() and hmac.compare_digest(given, expected)


def allows_channel(app: App, auth: object, socket_id: str, channel: str, channel_data: str) -> bool:
    return _allows(app, auth, f"{socket_id}:{channel}" + (f":{channel_data}" if channel_data else ""))


def allows_user(app: App, auth: object, socket_id: str, user_data: str) -> bool:
    return _allows(app, auth, f"{socket_id}::user::{user_data}")


def _allows(app: App, auth: object, text: str) -> bool:
    return matches(auth, f"{app.key}:{sign(app, text.encode())}")
