"""All types and categories at once, as an adopter wrote them, so that they can be kept in files."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from core.db.transactions import atomic
from core.errors import Invalid
from core.text.jsontext import Json
from notifications import definitions, inputs, revisions
from notifications.models import Category, NotificationType, Priority
from notifications.services import types
from notifications.services.categories import define_category

MAX_PROBLEMS = 20  # A refusal names this many at most.


class Change(NamedTuple):
    kind: str  # It is "types" or "categories".
    key: str
    before: Json | None
    after: Json | None


def stored() -> dict[str, dict[str, Json]]:
    """Leaves out defaults, and with them each built-in type that has not been changed."""
    rows = NotificationType.objects.order_by("key")
    written = {row.key: _as_written(row.key, revisions.definition_of(row)) for row in rows}
    return {
        "types": {key: fields for key, fields in written.items() if fields},
        "categories": {
            row.key: _without_blanks({"label": row.label, "translations": row.translations})
            for row in Category.objects.order_by("key")
        },
    }


def replace(
    given: Mapping[str, Mapping[str, Any]], *, parse_type: Callable[[Any], Json], dry_run: bool
) -> list[Change]:
    """Replaces all of them or none. None deletes one, and those that are not named stay.

    `parse_type` turns a type's JSON into the arguments of `define_type`.
    """
    rows: dict[str, Json] = {}

    def check_type(key: str, fields: Any) -> Json | None:
        if isinstance(fields, dict) and fields.get("key", key) != key:
            raise Invalid.field("key", f"This type is called {key}. Leave this field out.")
        rows[key] = types.whole_definition(key, parse_type(fields))
        return _as_written(key, rows[key]) or None

    def check_category(key: str, fields: Any) -> Json:
        inputs.checked(definitions.KEY.clean, key, path="key")
        return _without_blanks(inputs.checked(definitions.CATEGORY.clean, fields))

    before, changes, problems = stored(), [], dict[str, list[str]]()
    for kind, check in {"categories": check_category, "types": check_type}.items():
        for key, fields in sorted(given.get(kind, {}).items()):
            try:
                after = None if fields is None else check(key, fields)
            except Invalid as error:
                # A key may hold dots, so a slash ends it.
                problems |= {f"{kind}/{key}/{name}": found for name, found in (error.fields or {}).items()}
                if len(problems) >= MAX_PROBLEMS:
                    break
            else:
                if after != before[kind].get(key):
                    changes.append(Change(kind, key, before[kind].get(key), after))
    if problems:
        name, [first, *_] = next(iter(problems.items()))
        raise Invalid(f"{name}: {first}", fields=problems)
    if not dry_run:
        _apply(changes, rows)
    return changes


@atomic
def _apply(changes: list[Change], rows: Mapping[str, Json]) -> None:
    for kind, key, _, after in changes:
        if kind == "categories":
            if after is None:
                Category.objects.filter(key=key).delete()
            else:
                define_category(key=key, **after)
        elif after is None:
            types.delete_type(key=key)
        else:
            types.revise(key, rows[key])


def _as_written(key: str, row: Json) -> Json:
    written = {name: row[name] for name, usual in types.original_of(key).items() if row[name] != usual}
    if "priority" in written:
        written["priority"] = Priority(written["priority"]).name.lower()
    return written


def _without_blanks(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value}
