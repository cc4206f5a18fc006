"""Points this process's Django at a running site."""

import functools
import pickle
import subprocess
import sys
from contextlib import contextmanager, nullcontext

from django.db import connections
from django.test import override_settings

from scripts.environment import ROOT

# pytest-django forbids database access outside its own fixtures. Under pytest, this lifts the ban.
unblock = nullcontext

PRINT_SETTINGS = """
import pickle, sys
from django.conf import Settings
shared = (
    "BELFRY_", "CHANNEL_LAYERS", "DATABASES", "MEDIA_ROOT", "PASSWORD_HASHERS", "REDIS_URL", "SECRET_KEY"
)
settings = vars(Settings("config.settings"))
pickle.dump({name: value for name, value in settings.items() if name.startswith(shared)}, sys.stdout.buffer)
"""


@contextmanager
def use_site(site):
    """Celery keeps this process's broker, so work queued in the block waits for the site's sweeper."""
    settings = dict(_settings_of(site))
    with unblock(), _database(settings.pop("DATABASES")["default"]), override_settings(**settings):
        yield


@functools.cache
def _settings_of(site):
    command = [sys.executable, "-c", PRINT_SETTINGS]
    return pickle.loads(subprocess.check_output(command, cwd=ROOT, env=site.env))


@contextmanager
def _database(database):
    """Covers this thread, and threads that first use the database inside the block."""
    own_settings, own_connection = connections.settings["default"], connections["default"]
    # Django keeps one pool for each alias, and that pool leads to the test database.
    options = {name: value for name, value in database["OPTIONS"].items() if name != "pool"}
    connections.settings["default"] = {**own_settings, **database, "OPTIONS": options}
    connection = connections["default"] = connections.create_connection("default")
    try:
        yield
    finally:
        connections.settings["default"], connections["default"] = own_settings, own_connection
        connection.close()
