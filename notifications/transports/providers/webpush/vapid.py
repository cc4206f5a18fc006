"""Keeps the key with which Belfry identifies itself to push services (RFC 8292)."""

import base64
import functools
import time

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings

from notifications.transports.models import VapidKey

_HOUR = 3600
_LIFETIME_HOURS = 12  # The RFC allows 24.


def private_pem() -> str:
    """The key is made on first use. Processes that race agree on the one that was stored."""
    return VapidKey.objects.get_or_create(id=1, defaults={"private_pem": _generate})[0].private_pem


@functools.lru_cache(maxsize=1)
def public_key(pem: str) -> str:
    """Returns what a browser takes as `applicationServerKey`."""
    key = serialization.load_pem_private_key(pem.encode(), password=None).public_key()
    point = key.public_bytes(serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint)
    return base64.urlsafe_b64encode(point).decode().rstrip("=")


def authorization(pem: str, origin: str) -> str:
    """One token serves for an hour, which saves a signature for each push."""
    expires = (int(time.time()) // _HOUR + _LIFETIME_HOURS) * _HOUR
    return _signed(pem, origin, settings.BELFRY_VAPID_SUBJECT, expires)


@functools.lru_cache(maxsize=100)
def _signed(pem: str, origin: str, subject: str, expires: int) -> str:
    token = jwt.encode({"aud": origin, "sub": subject, "exp": expires}, pem, algorithm="ES256")
    return f"vapid t={token}, k={public_key(pem)}"


def _generate() -> str:
    key = ec.generate_private_key(ec.SECP256R1())
    plain = serialization.NoEncryption()
    return key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, plain).decode()
