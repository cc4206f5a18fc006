"""The mode, the data folder and the secret key."""

import os
import secrets
import sys
import tempfile
from pathlib import Path

from config import catalogues
from config.env import BadSettingError, Reader

env = Reader(__name__)

SECRET_KEY_MIN_LENGTH = 32

_package = Path(__file__).resolve().parents[1]
_installed = (_package / "templates").is_dir()
# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
BASE_DIR = _package if _installed else _package.parent

DATABASE_URL = env.text("DATABASE_URL", "", "PostgreSQL, as `postgres://user:password@host:5432/name`.")
REDIS_URL = env.text(
    "REDIS_URL",
    "",
    "Redis, as `redis://host:6379/0` or `rediss://…`; with Sentinel, "
    "`sentinel://host1:26379,host2:26379/master-name/0`.",
)
if bool(DATABASE_URL) != bool(REDIS_URL):
    raise BadSettingError(
        "REDIS_URL" if DATABASE_URL else "DATABASE_URL",
        "is not set. Set both DATABASE_URL and REDIS_URL for production, or neither for the embedded mode.",
    )
BELFRY_EMBEDDED = not DATABASE_URL

_data_dir = env.text(
    "BELFRY_DATA_DIR",
    "",
    "Holds the embedded database, generated secrets and stored files. "
    "Unset: `.data` in a checkout. An installed Belfry uses `belfry-data` in the working folder when "
    "embedded, and in production needs an absolute path here or in `BELFRY_STORAGE_URL`.",
)
BELFRY_DATA_DIR_IS_RELATIVE = not Path(_data_dir).expanduser().is_absolute() if _data_dir else _installed
BELFRY_DATA_DIR = (
    Path(_data_dir or ("belfry-data" if _installed else BASE_DIR / ".data")).expanduser().resolve()
)


def _generated_secret(path: Path) -> str:
    """Returns the stored secret, which it makes on first use.

    Linking a finished file into place lets processes that start together agree on one secret.
    """
    try:
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
                draft.write(secrets.token_urlsafe(48))
                draft.flush()
                os.fsync(draft.fileno())
                os.link(draft.name, path)
    except OSError as error:
        if not path.exists():
            raise BadSettingError(
                "BELFRY_DATA_DIR", f"must be a folder that can be written: {error}"
            ) from None
    return path.read_text().strip()


SECRET_KEY = env.text(
    "BELFRY_SECRET_KEY",
    "",
    f"Signs tokens and cookies; at least {SECRET_KEY_MIN_LENGTH} characters. Embedded mode generates one.",
)
if BELFRY_EMBEDDED:
    if BELFRY_DATA_DIR_IS_RELATIVE and not BELFRY_DATA_DIR.exists():
        print(
            f"Making a new, empty data folder: {BELFRY_DATA_DIR}. "
            "To use one from any working folder, set BELFRY_DATA_DIR to its absolute path.",
            file=sys.stderr,
        )
    _generated = _generated_secret(BELFRY_DATA_DIR / "secret_key")
    SECRET_KEY = SECRET_KEY or _generated
if len(SECRET_KEY) < SECRET_KEY_MIN_LENGTH:
    raise BadSettingError(
        "BELFRY_SECRET_KEY",
        f"must be set, to at least {SECRET_KEY_MIN_LENGTH} characters. "
        "Make one with: python3 -c 'import secrets; print(secrets.token_urlsafe(48))'",
    )

DEBUG = env.flag("BELFRY_DEBUG", False, "Django's debug pages. Never turn it on where others can reach it.")

OWN_APPS = [
    "config",
    "operations",
    "reports",
    "community",
    "chat",
    "pusher_protocol",
    "notifications.transports",
    "notifications",
    "realtime",
    "accounts",
    "core",
]
INSTALLED_APPS = [
    *OWN_APPS,
    "operations.admin_config.BelfryAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "corsheaders",
    "django_prometheus",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]

TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("de", "Deutsch")]
BELFRY_LOCALE_DIR = env.text(
    "BELFRY_LOCALE_DIR",
    "",
    "A folder with more languages, or other words, each as `pl/LC_MESSAGES/django.mo`.",
)
ELEMENT_WORDS = catalogues.element_words_in(BELFRY_LOCALE_DIR)
LOCALE_PATHS = [BELFRY_LOCALE_DIR] if BELFRY_LOCALE_DIR else []
LANGUAGES += [
    language for language in catalogues.languages_in(BELFRY_LOCALE_DIR) if language[0] not in dict(LANGUAGES)
]
