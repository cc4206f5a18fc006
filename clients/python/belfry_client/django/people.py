"""Turns the user objects in an outbox call into ids, and collects the profiles that Belfry will need."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.contrib.auth import get_user_model
from django.contrib.auth.base_user import AbstractBaseUser

from belfry_client.base import Id, Json
from belfry_client.django import configuration

Person = Id | AbstractBaseUser

_JOINING = frozenset({"actor", "recipients", "members", "add", "creator", "sender"})
# Storing these users would bring back someone who has been erased.
_LEAVING = frozenset({"except", "except_", "remove"})
_NESTED = frozenset({"send", "sends"})


def id_of(person: Any, profiles: dict[str, Json] | None = None) -> Any:
    """Returns a user object's id in Belfry, and anything else as it is."""
    if not isinstance(person, get_user_model()):
        return person
    profile = configuration.profile_of(person)
    if profile["id"] is None:
        raise ValueError(f"Save the user {person} before you give it to the outbox.")
    if profiles is not None:
        profiles[str(profile["id"])] = profile
    return profile["id"]


def with_ids(fields: Any, profiles: dict[str, Json]) -> Any:
    """Returns the fields with ids for user objects. It adds those whom Belfry must know to `profiles`."""
    if _is_collection(fields):
        return [with_ids(send, profiles) for send in fields]
    if not isinstance(fields, Mapping):
        return fields
    plain = dict(fields)
    for name, value in fields.items():
        if name in _NESTED:
            plain[name] = with_ids(value, profiles)
        elif name in _JOINING or name in _LEAVING:
            found = profiles if name in _JOINING else None
            plain[name] = (
                [id_of(user, found) for user in value] if _is_collection(value) else id_of(value, found)
            )
    return plain


def _is_collection(value: object) -> bool:
    # The user comes first, since the lazy `request.user` claims to be iterable.
    return not isinstance(value, get_user_model() | str | bytes | Mapping) and isinstance(value, Iterable)
