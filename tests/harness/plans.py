"""For tests of how a query is carried out."""

from contextlib import contextmanager

from django.db import connection

from core.db import sql


@contextmanager
def fresh_statistics(*models):
    """Empties the tables for the block to fill, and has PostgreSQL plan by those rows alone.

    Otherwise a plan depends on the dead rows that earlier tests left, and on when autovacuum last looked.
    Belfry gathers no statistics on SQLite.
    """
    tables = ", ".join(model._meta.db_table for model in models)
    _on_postgresql(f"SET CONSTRAINTS ALL IMMEDIATE; TRUNCATE {tables} CASCADE; SET CONSTRAINTS ALL DEFERRED")
    yield
    _on_postgresql(f"ANALYZE {tables}")


def _on_postgresql(statements):
    if sql.is_postgresql():
        with connection.cursor() as cursor:
            cursor.execute(statements)
