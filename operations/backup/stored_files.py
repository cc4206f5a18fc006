"""Compares the rows that name a stored file with the files that are there."""

from collections.abc import Iterator
from itertools import groupby
from posixpath import basename, dirname
from typing import Any, NamedTuple

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import FileField, QuerySet, Value
from django.db.models.functions import Concat

from core.db.batches import batched
from operations.backup.folder import names_in

ADVICE = (
    "Set BELFRY_DATA_DIR and BELFRY_STORAGE_URL as they are for the server, or bring the files back. "
    "If they are gone for good, run `belfry forget_lost_files`."
)
# A row keeps its file's name behind this, so a download still answers `file_missing`.
_LOST = "lost/"


class Comparison(NamedTuple):
    named: int
    missing: list[str]

    def __str__(self) -> str:
        return f"Files missing from {place()}: {len(self.missing):,} of {self.named:,}."


def place() -> str:
    return "BELFRY_STORAGE_URL" if settings.BELFRY_FILES_ELSEWHERE else str(settings.MEDIA_ROOT)


def compare() -> Comparison:
    """Compares the attachments with the stored files.

    It lists each folder once, since asking a bucket for every file would take hours.
    """
    named = 0
    missing: list[str] = []
    for rows, column in _columns():
        unlisted = []
        names = rows.order_by(column).values_list(column, flat=True).iterator()
        for folder, in_folder in groupby(names, dirname):
            listed = set(names_in(default_storage, folder))
            for name in in_folder:
                named += 1
                if basename(name) not in listed:
                    unlisted.append(name)
        # A file is deleted just before its row, which is locked meanwhile. So this waits for the outcome.
        for batch in batched(unlisted, 500):
            with transaction.atomic():
                remaining = rows.filter(**{f"{column}__in": batch}).select_for_update()
                missing += remaining.values_list(column, flat=True)
    return Comparison(named, missing)


def forget(names: list[str]) -> None:
    for rows, column in _columns():
        for batch in batched(names, 500):
            rows.filter(**{f"{column}__in": batch}).update(**{column: Concat(Value(_LOST), column)})


def _columns() -> Iterator[tuple[QuerySet[Any], str]]:
    """Yields the file columns that the database already has, since a backup comes before `migrate`."""
    tables = connection.introspection.table_names()
    for model in apps.get_models():
        columns = [field.name for field in model._meta.local_fields if isinstance(field, FileField)]
        if columns and model._meta.db_table in tables:
            with connection.cursor() as cursor:
                present = connection.introspection.get_table_description(cursor, model._meta.db_table)
            for column in sorted({found.name for found in present}.intersection(columns)):
                rows = model._base_manager.exclude(**{column: ""})
                yield rows.exclude(**{f"{column}__startswith": _LOST}), column
