"""The same project, with its outbox in a database of its own."""

from settings import *  # noqa: F403
from settings import DATABASES


class Router:
    def db_for_write(self, model, **hints):
        return "outbox" if model._meta.app_label == "belfry_client" else None


DATABASES["outbox"] = DATABASES["default"] | {"OPTIONS": {"transaction_mode": "IMMEDIATE"}}
DATABASE_ROUTERS = [Router()]
