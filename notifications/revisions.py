"""Finds the wording that each content was sent under."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from orjson import loads

from core.db import sql
from core.text.jsontext import Json
from notifications import catalog
from notifications.models import NotificationType

# A new content gets this in the statement that stores it, where its row is called `new`.
CURRENT = "coalesce((SELECT revision FROM notifications_notificationtype WHERE key = new.type), 0)"

_NOW_AND_THEN = """
    SELECT {{columns}}, old.definition FROM {asked} AS asked
    LEFT JOIN notifications_notificationtype ON key = asked.type
    LEFT JOIN notifications_typerevision AS old
        ON old.type = asked.type AND old.number = asked.number AND old.number <> coalesce(revision, 0)
    WHERE key IS NOT NULL OR old.number IS NOT NULL
"""
_WORDING = ("template", "title", "grouped_template", "email", "translations")

Revision = tuple[str, int | None]  # It is a type's key and a number. None stands for the type as it is.


def types_at(
    wanted: Collection[Revision], *, current: Mapping[str, catalog.Type] | None = None
) -> dict[Revision, catalog.Type]:
    """Returns each type as it is today, but with the wording that it had then.

    It takes one query, or none if `current` has all the types at these revisions.
    """
    if not wanted or (current and all(current[key].revision == number for key, number in wanted)):
        return {(key, number): current[key] for key, number in wanted} if current else {}
    source, rows = sql.table(wanted, type="text", number="bigint")
    found = sql.annotated(NotificationType, _NOW_AND_THEN.format(asked=source), [rows])
    today = {row.key: catalog.from_row(row) for row, _ in found if row.key}
    earlier = [
        catalog.from_row(NotificationType(**loads(definition))) for _, definition in found if definition
    ]
    kept: dict[Revision, catalog.Type] = {(old.key, old.revision): old for old in earlier}

    def type_at(key: str, number: int | None) -> catalog.Type:
        now = today.get(key) or catalog.without_row(key)
        if number == now.revision:
            return now
        then = catalog.without_row(key) if number == 0 and now.built_in else kept.get((key, number))
        if then is None:
            return now
        return replace(now, **{name: getattr(then, name) for name in _WORDING}).with_senders_of(now)

    return {revision: type_at(*revision) for revision in wanted}


def definition_of(row: NotificationType) -> Json:
    return {field.name: getattr(row, field.name) for field in NotificationType._meta.fields}
