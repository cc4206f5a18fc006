import functools
import os
import re
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core import checks
from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.core.validators import validate_email
from django.db import router
from django.utils.module_loading import import_string

from belfry_client.base import Json
from belfry_client.clients import Belfry

_REQUIRED = ("BELFRY_URL", "BELFRY_API_KEY")
_PHONE = re.compile(r"\W*(\d\W*){7,}")

stand_in: Belfry | None = None  # see `testing.fake_belfry`


def client() -> Belfry:
    """Returns the client that the settings describe."""
    if stand_in:
        return stand_in
    if missing := _missing():
        raise ImproperlyConfigured(f"Set {missing[0]} in your settings.")
    return _connect(*(getattr(settings, name) for name in _REQUIRED), os.getpid())


def public_url() -> str:
    """Returns where browsers reach Belfry."""
    return (getattr(settings, "BELFRY_PUBLIC_URL", "") or getattr(settings, "BELFRY_URL", "")).rstrip("/")


def profile_of(user: Any) -> Json:
    """Returns the user's `id` in Belfry, and the fields of `users.put`."""
    if path := getattr(settings, "BELFRY_PROFILE", ""):
        return import_string(path)(user)
    name = getattr(user, "get_full_name", str)() or str(user.get_username())
    profile = {"id": user.pk, "email": _if_valid(getattr(user, user.get_email_field_name(), ""))}
    # Other users see the name, and many projects log in by email address or phone number.
    is_private = _if_valid(name) or _PHONE.fullmatch(name)
    return profile if is_private else profile | {"display_name": name[:150]}


def check(**options: Any) -> list[checks.CheckMessage]:
    found: list[checks.CheckMessage] = [
        checks.Warning(f"{name} is not set.", id="belfry_client.W001") for name in _missing()
    ]
    outbox = apps.get_model("belfry_client", "OutboxEntry")
    database = settings.DATABASES.get(router.db_for_write(outbox), {})
    mode = database.get("OPTIONS", {}).get("transaction_mode") or "DEFERRED"
    if database.get("ENGINE", "").endswith("sqlite3") and mode.upper() == "DEFERRED":
        problem = 'While the outbox is being sent, your transactions may fail with "database is locked".'
        hint = 'Add "transaction_mode": "IMMEDIATE" to the OPTIONS of the database. It needs Django 5.1.'
        found.append(checks.Warning(problem, hint=hint, id="belfry_client.W002"))
    return found


def _if_valid(address: str | None) -> str | None:
    """Returns the address, or None if it is not valid.

    Django stores any text as an address, and Belfry would refuse the whole user for it.
    """
    try:
        validate_email(address)
    except ValidationError:
        return None
    return address


def _missing() -> list[str]:
    return [name for name in _REQUIRED if not getattr(settings, name, "")]


@functools.cache
def _connect(url: str, api_key: str, process_id: int) -> Belfry:
    """Returns one client for each process, since a forked process must not share its parent's connections."""
    return Belfry(url, api_key)
