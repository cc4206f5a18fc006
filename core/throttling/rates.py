"""Every rate limit, as the settings have it now. `core.throttling.limits` spends them."""

from django.conf import settings

from core.throttling.limits import Limit


def address() -> Limit:
    return Limit("address", settings.BELFRY_ADDRESS_BURST, settings.BELFRY_ADDRESS_RATE)


def key() -> Limit:
    return Limit("key", settings.BELFRY_KEY_BURST, settings.BELFRY_KEY_RATE)


def user() -> Limit:
    return Limit("user", settings.BELFRY_USER_BURST, settings.BELFRY_USER_RATE)


def handshake() -> Limit:
    return Limit("handshake", settings.BELFRY_HANDSHAKE_BURST, settings.BELFRY_HANDSHAKE_RATE)


def command(name: str) -> Limit:
    """Returns a command's limit.

    A socket command shares its bucket with the REST call and the form that do the same.
    """
    return Limit(name, settings.BELFRY_COMMAND_BURST, settings.BELFRY_COMMAND_RATE)


def subscribing(name: str) -> Limit:
    """Returns the limit of joining or of leaving rooms: a command's tokens, for each of a user's sockets."""
    sockets = settings.BELFRY_MAX_CONNECTIONS_PER_USER
    return Limit(name, sockets * settings.BELFRY_COMMAND_BURST, sockets * settings.BELFRY_COMMAND_RATE)


def guests() -> Limit:
    return Limit("guests", settings.BELFRY_GUEST_BURST, settings.BELFRY_GUEST_RATE)


def client_event() -> Limit:
    return Limit("room:publish", settings.BELFRY_CLIENT_EVENT_BURST, settings.BELFRY_CLIENT_EVENT_RATE)


def typing(*, active: bool) -> Limit:
    """Stops have their own bucket, so a start blocks none."""
    name, burst = ("typing:start", 1) if active else ("typing:stop", 2)
    return Limit(name, burst, 1 / settings.BELFRY_CHAT_TYPING_INTERVAL)


def community() -> Limit:
    return Limit("community", settings.BELFRY_COMMUNITY_BURST, settings.BELFRY_COMMUNITY_RATE)


def channel_test(channel: str) -> Limit:
    return Limit(f"test_{channel}", settings.BELFRY_TEST_BURST, 1 / settings.BELFRY_TEST_INTERVAL)


def signup() -> Limit:
    return _hourly("signup", settings.BELFRY_SIGNUPS_PER_HOUR)


def password_reset() -> Limit:
    return _hourly("password_reset", settings.BELFRY_RESETS_PER_HOUR)


def export() -> Limit:
    return _hourly("export", settings.BELFRY_EXPORTS_PER_HOUR)


def reports() -> Limit:
    return _hourly("reports", settings.BELFRY_REPORTS_PER_HOUR)


def _hourly(name: str, count: int) -> Limit:
    return Limit(name, count, count / 3600)
