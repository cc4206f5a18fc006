"""What higher apps may want to know about users. Each runs inside the change's transaction."""

from collections.abc import Collection, Mapping
from enum import StrEnum
from typing import Any

from core.hooks import Hook


class Revoked(StrEnum):
    """These are the kinds of access that a restore must not give back.

    The values are stored in files, so they never change.
    """

    KEY = "key"
    SCOPES = "scopes"  # The subject is a key. The detail is the list of the scopes that it keeps.
    LOGIN = "login"  # The detail is the time until which its tokens would last.
    ALL_LOGINS = "all_logins"
    DEVICE = "device"  # for push
    PASSWORD = "password"
    DEACTIVATED = "deactivated"
    REACTIVATED = "reactivated"  # It cancels an earlier deactivation.
    STAFF = "staff"
    SUPERUSER = "superuser"
    PUSHER_APP = "pusher_app"  # This covers its key and secret. The detail says whether it was `deleted`.
    WEBHOOK = "webhook"
    WEBHOOK_SETTINGS = "webhook_settings"  # This covers its URL, events or secret, or that it was enabled.


# This has been taken from the keys, logins, devices, users or webhooks with these ids.
# The last argument is a detail.
revoked: Hook[[Revoked, Collection[str], Any], None] = Hook()

# These users' logins or roles are about to change. It runs before any row is written, so it may lock rooms.
access_changing: Hook[[Collection[str]], None] = Hook()

# These users are about to leave these time zones.
timezone_changing: Hook[[Mapping[str, str]], None] = Hook()

# These users now have another time zone. It runs after the commit, so it may open its own transactions.
timezone_changed: Hook[[Collection[str]], object] = Hook()

# This user has logged out of this session of the adopter's provider, which may go on to give out tokens.
session_left: Hook[[str, str], object] = Hook()

# The first user has just blocked the second, or stopped doing so.
block_changed: Hook[[str, str], object] = Hook()

# Asks whether no email at all may go to this address, as after a bounce.
mail_is_stopped: Hook[[str], bool] = Hook()
