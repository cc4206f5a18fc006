"""Logging."""

from config.env import Reader

env = Reader(__name__)

BELFRY_LOG_LEVEL = env.choice(
    "BELFRY_LOG_LEVEL", "INFO", "The least severe level logged.", among=["DEBUG", "INFO", "WARNING", "ERROR"]
)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": BELFRY_LOG_LEVEL},
    "loggers": {
        "django": {"handlers": [], "level": "INFO"},
        "django.request": {"level": "ERROR"},
        # Below WARNING these write a line for each task, or each connection with its query string.
        "axes": {"level": "ERROR"},
        "celery": {"level": "WARNING"},
        "daphne": {"level": "WARNING"},
        "kombu": {"level": "WARNING"},
        "uvicorn": {"level": "WARNING"},
        "websockets": {"level": "WARNING"},
    },
}
