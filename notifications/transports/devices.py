"""Registers and removes the browsers and apps that a user's pushes go to."""

import hashlib
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from accounts import hooks
from accounts.auth.credentials import Credential
from accounts.models import User
from core.db import sql
from core.db.transactions import atomic
from core.errors import Forbidden, Invalid, NotFound
from core.text.jsontext import Json
from notifications.transports.channels.base import DeviceChannel
from notifications.transports.channels.registry import channel_of, device_transports
from notifications.transports.models import Device
from notifications.transports.providers.webpush.transport import WebPush

_BATCH = 500


def devices_of(user: User) -> QuerySet[Device]:
    return Device.objects.logged_in().filter(user=user).order_by("-id")


@atomic
def register_device(
    *,
    user: User,
    transport: str,
    token: str,
    keys: Json | None = None,
    name: str = "",
    login: Credential | None = None,
) -> tuple[Device, bool]:
    """A token belongs to whoever registered it last, unless it is a shared one.

    Also returns whether it is new to this user.
    """
    available = device_transports()
    if transport not in available:
        problem = f"This server is set up for: {', '.join(available)}."
        raise Invalid.field("transport", problem, code="not_configured")
    is_shared = available[transport].shared_tokens
    if is_shared and login:
        raise Forbidden(f"Only the backend can register a device for {transport}, with its API key.")
    token, keys = available[transport].clean(token, keys or {})
    digest = _digest(transport, f"{token} {user.id}" if is_shared else token)
    _withdraw(Device.objects.filter(digest=digest).exclude(user=user))
    fields = {
        "user": user,
        "transport": transport,
        "provider": available[transport].provider_of(token),
        "token": token,
        "keys": keys,
        "login_id": (login.session_id or login.login_id) if login else "",
        "stamp": login.stamp if login else "",
        "registered_at": timezone.now(),
        **({"name": name} if name else {}),
    }
    device, created = Device.objects.update_or_create(digest=digest, defaults=fields)
    # The limit is for each channel, so that a crowd of browsers does not push out a pager.
    channel = channel_of(available[transport])
    assert isinstance(channel, DeviceChannel)
    alike = user.push_devices.filter(sql.condition(*channel.owns_device()))
    newest_first = alike.order_by("-registered_at").values_list("id", flat=True)
    Device.objects.filter(id__in=list(newest_first[settings.BELFRY_MAX_PUSH_DEVICES :])).delete()
    return device, created


@atomic
def renew_subscription(*, old_endpoint: str, old_auth: str, endpoint: str, keys: Json) -> None:
    """A service worker has no login. Its proof is the old secret, which no answer ever shows."""
    device = Device.objects.logged_in().filter(digest=_digest(WebPush.name, old_endpoint)).first()
    transport = device_transports().get(WebPush.name)
    if not (device and transport and constant_time_compare(old_auth, device.keys.get("auth", ""))):
        raise NotFound("There is no such subscription. Turn push on again.")
    token, keys = transport.clean(endpoint, keys)
    digest = _digest(WebPush.name, token)
    Device.objects.filter(digest=digest).exclude(id=device.id).delete()
    Device.objects.filter(id=device.id).update(
        token=token,
        keys=keys,
        digest=digest,
        provider=transport.provider_of(token),
        registered_at=timezone.now(),
    )


def remove_device(*, user: User, device_id: UUID | str) -> None:
    try:
        deleted = _withdraw(user.push_devices.filter(id=UUID(str(device_id))))
    except ValueError:
        deleted = 0
    if not deleted:
        raise NotFound("There is no such device.")


def on_session_left(user_id: str, session_id: str) -> None:
    _withdraw(Device.objects.filter(user_id=user_id, login_id=session_id))


def forget_logged_out() -> int:
    """Runs long before the record of a logout expires."""
    return sum(iter(lambda: _withdraw(Device.objects.logged_out()), 0))


@atomic
def _withdraw(devices: QuerySet[Device]) -> int:
    """Deletes a batch of them, and records it: someone else may have the device by the time of a restore."""
    if ids := list(devices.select_for_update(of=["self"]).values_list("id", flat=True)[:_BATCH]):
        Device.objects.filter(id__in=ids).delete()
        hooks.revoked(hooks.Revoked.DEVICE, [str(device_id) for device_id in ids], None)
    return len(ids)


def _digest(transport: str, token: str) -> str:
    return hashlib.sha256(f"{transport}:{token}".encode()).hexdigest()
