"""The demo's settings, with a data folder, a database and a Redis prefix that are this process's own."""

import gc
import os

from tests.harness.commands import OPEN_SITE, SECRET_KEY, is_configuration
from tests.harness.machine import scratch_folder, unique

gc.set_threshold(20_000)  # as in config/cli.py

for _name in [*filter(is_configuration, os.environ)]:
    del os.environ[_name]

_folder = scratch_folder("pytest")
os.environ.update(
    OPEN_SITE,
    BELFRY_DATA_DIR=str(_folder),
    BELFRY_REDIS_PREFIX=unique("pytest"),
    BELFRY_SECRET_KEY=SECRET_KEY,
)

from config.settings import *  # noqa: E402, F403
from config.settings import BELFRY_EMBEDDED, DATABASES  # noqa: E402

if BELFRY_EMBEDDED:
    # A file, because SQLite in memory locks whole tables between threads.
    DATABASES["default"]["TEST"] = {"NAME": str(_folder / "test.sqlite3")}
else:
    DATABASES["default"]["TEST"] = {"NAME": unique("belfry_test")}

# Or this process would add its counts to whichever site `orm()` points it at.
BELFRY_METRICS_INTERVAL = 0
# Django's test client speaks plain HTTP to a name that is not loopback.
SECURE_SSL_REDIRECT = False
# Each test client loads the middleware anew. Without this, WhiteNoise would index every file each time.
WHITENOISE_AUTOREFRESH = True

PASSWORD_HASHERS = [
    "django.contrib.auth.hashers.MD5PasswordHasher",
    "django.contrib.auth.hashers.PBKDF2PasswordHasher",
]
