"""Calls that commit or roll back with your data, and are sent afterwards, in order, once.

Every write has the client's own name here, as in `outbox.rooms.change_members(…)`.
"""

from functools import partial
from typing import Any

from belfry_client.django import configuration, resources
from belfry_client.django.flushing import flush as flush
from belfry_client.django.people import Person
from belfry_client.django.resources import *  # noqa: F403
from belfry_client.django.storing import store

notify = resources.notifications.send
retract = resources.notifications.retract


def on_behalf_of(user: Person) -> resources.OnBehalf:
    """Takes that user's writes. The key needs the scope `tokens`."""
    if user is None:
        raise TypeError("Give a user, or a user's id.")
    return resources.OnBehalf(partial(store, on_behalf_of=user))


def put_user(user: Any) -> None:
    """Makes one of your users known to Belfry, or updates them."""
    profile = dict(configuration.profile_of(user))
    resources.users.put(profile.pop("id"), **profile)


def end_session(user_id: str, session: str) -> None:
    """Ends the tokens that were issued for this session, with their sockets and their push."""
    resources.users.revoke_tokens(user_id, session=session)
