"""Makes and checks absolute links, for readers who are not on a page."""

from collections.abc import Sequence
from urllib.parse import urlencode
from uuid import UUID

from django.conf import settings
from django.core import signing
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from accounts.models import User
from core.errors import NotFound
from core.http.paths import path_to
from core.ids import clean_id
from notifications.models import Notification
from notifications.models.emails import is_address

_SALT = "transports.unsubscribe"
_ADDRESS_SALT = "transports.unsubscribe_address"
_MAX_NAMED_LENGTH = 500  # The whole link must fit on one line of a header, which has 998 characters.


def own(path: str) -> str:
    """Returns the absolute URL of a page of Belfry's."""
    return settings.BELFRY_PUBLIC_URL + path


def unsubscribe_url(user: User, subscriptions: Sequence[tuple[str, str]] = ()) -> str:
    """It never expires, and stops working when the user's address changes.

    Without subscriptions, or with more than a header can hold, it stops all email.
    """
    if is_address(user.id):
        return address_unsubscribe_url(user)
    named = signing.b64_encode(" ".join(map(":".join, subscriptions)).encode()).decode()
    named = named if len(named) <= _MAX_NAMED_LENGTH else ""
    parts = signing.b64_encode(user.id.encode()).decode(), _signature(user, named), named
    return own(path_to("transports:unsubscribe", ".".join(filter(None, parts))))


def to_unsubscribe(token: str) -> tuple[User, list[list[str]]]:
    """Returns the user and the subscriptions of a link."""
    encoded, signature, named = [*token.split(".", 2), "", ""][:3]
    try:
        user = User.objects.filter(id=clean_id(signing.b64_decode(encoded.encode()).decode())).first()
    except ValueError:
        user = None
    if user is None or not constant_time_compare(signature, _signature(user, named)):
        raise NotFound(_("This link no longer works. You can turn email off in your settings."))
    return user, [pair.split(":") for pair in signing.b64_decode(named.encode()).decode().split()]


def address_unsubscribe_url(reader: User) -> str:
    """The link holds the address itself, and so works after its send has been forgotten."""
    token = signing.Signer(salt=_ADDRESS_SALT, sep=".").sign_object([reader.email, reader.locale])
    return own(path_to("transports:unsubscribe-address", token))


def address_to_unsubscribe(token: str) -> tuple[str, str]:
    """Returns the address and its locale."""
    try:
        address, locale = signing.Signer(salt=_ADDRESS_SALT, sep=".").unsign_object(token)
    except signing.BadSignature:
        raise NotFound from None
    return address, locale


def choice_url(user: User, notification_id: UUID, action: str) -> str:
    """It stops working when the user's address changes, too."""
    signature = _signature(user, f"{notification_id}/{action}/")
    return own(path_to("transports:choose", notification_id, action, signature))


def user_to_choose(notification_id: UUID, action: str, signature: str) -> User:
    owner = Notification.objects.filter(id=notification_id).values("user")
    user = User.objects.filter(id__in=owner, is_active=True).first()
    if user is None or not constant_time_compare(signature, _signature(user, f"{notification_id}/{action}/")):
        raise NotFound(_("This link no longer works. The notification may have been taken back."))
    return user


def reading_url(notification_id: str, target: str) -> str:
    """It names its target, and so still leads there when the notification is gone."""
    query = urlencode({"to": target, "signature": _reading_signature(notification_id, target)}, safe=":/")
    return f"{own(path_to('transports:read', notification_id))}?{query}"


def check_reading(notification_id: UUID, target: str, signature: str) -> bool:
    return constant_time_compare(signature, _reading_signature(str(notification_id), target))


def _reading_signature(notification_id: str, target: str) -> str:
    return salted_hmac("transports.read", f"{notification_id}/{target}", algorithm="sha256").hexdigest()[:32]


def _signature(user: User, purpose: str = "") -> str:
    signed = f"{user.id}/{user.email.lower()}"
    return salted_hmac(purpose + _SALT, signed, algorithm="sha256").hexdigest()[:32]
