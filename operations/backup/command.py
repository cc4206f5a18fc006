import sqlite3
from typing import Any

import psycopg
from django.core.management import BaseCommand, CommandError
from django.db import Error

from core.errors import Problem


class UnmigratedCommand(BaseCommand):
    """Takes the database as it finds it: a backup comes before an upgrade, and a restore needs no tables."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except Problem as problem:
            raise CommandError(problem.message) from None
        except (Error, sqlite3.Error, psycopg.Error) as error:
            raise CommandError(f"The database failed: {error}") from None
        except OSError as error:
            raise CommandError(str(error)) from None
