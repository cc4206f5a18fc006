"""Points this process's Django at a running site."""

from contextlib import contextmanager, nullcontext
from urllib.parse import unquote, urlsplit

from django.conf import settings
from django.db import connections
from django.test import override_settings

from .postgres import database_name

# pytest-django forbids database access outside its own fixtures. Under pytest, this lifts the ban.
unblock = nullcontext


@contextmanager
def use_site(site):
    with unblock(), _database_of(site), override_settings(BELFRY_REDIS_PREFIX=site.redis_prefix):
        yield


@contextmanager
def _database_of(site):
    """Covers this thread, and threads that first use the database inside the block."""
    own_settings, own_connection = connections.settings["default"], connections["default"]
    # Django keeps one pool for each alias, and that pool leads to the test database.
    options = {name: value for name, value in own_settings["OPTIONS"].items() if name != "pool"}
    connections.settings["default"] = {**own_settings, **_address_of(site), "OPTIONS": options}
    connection = connections["default"] = connections.create_connection("default")
    try:
        yield
    finally:
        connections.settings["default"], connections["default"] = own_settings, own_connection
        connection.close()


def _address_of(site):
    if site.embedded:
        return {"NAME": str(site.data_dir / settings.SQLITE_FILE_NAME)}
    url = urlsplit(site.database_url)
    return {
        "NAME": database_name(site.database_url),
        "HOST": url.hostname or "",
        "PORT": url.port or "",
        "USER": unquote(url.username or ""),
        "PASSWORD": unquote(url.password or ""),
    }
