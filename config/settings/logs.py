"""Logging."""

import os

from config.env import Reader
from config.settings.base import OWN_APPS

env = Reader(__name__)

BELFRY_LOG_LEVEL = env.choice(
    "BELFRY_LOG_LEVEL", "INFO", "The least severe level logged.", among=["DEBUG", "INFO", "WARNING", "ERROR"]
)
_format = env.choice(
    "BELFRY_LOG_FORMAT",
    "auto",
    "`json`, `text`, or `auto` for text on a terminal and JSON elsewhere.",
    among=["auto", "json", "text"],
)
BELFRY_LOG_FORMAT = _format if _format != "auto" else "text" if os.isatty(2) else "json"
BELFRY_LOG_REQUESTS = env.flag(
    "BELFRY_LOG_REQUESTS", True, "With JSON logs, a line for each request but probes and static files."
)

_OWN = ["belfry", *(app for app in OWN_APPS if "." not in app)]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {"()": "operations.logs.JsonFormatter"},
        "text": {"()": "operations.logs.TextFormatter"},
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": BELFRY_LOG_FORMAT}},
    # Below WARNING, libraries write out frames, query strings and payloads.
    "root": {"handlers": ["console"], "level": "ERROR" if BELFRY_LOG_LEVEL == "ERROR" else "WARNING"},
    "loggers": {
        **{name: {"level": BELFRY_LOG_LEVEL} for name in _OWN},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "axes": {"level": "ERROR"},  # Its warnings hold what was typed as a name, which may be a password.
        "channels_redis": {"level": "CRITICAL"},  # It would log a traceback each second while Redis is down.
        "celery": {"level": "WARNING"},
        "daphne": {"level": "WARNING"},
        "uvicorn": {"level": "WARNING"},
    },
}
