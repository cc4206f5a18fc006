"""Types that an adopter adds, and their changes to the built-in ones."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Max

from core.db.transactions import atomic
from core.errors import Invalid, NotFound
from core.text.jsontext import Json
from notifications import catalog, categories, definitions, inputs, revisions
from notifications.channels import for_every_type, in_order, names
from notifications.models import NotificationType, Priority, TypeRevision

# Chat words and times its own alerts.
_FOR_CHAT = {"label", "translations", "channels", "category", "listed", "digest"}


@atomic
def define_type(*, key: str, **fields: Any) -> tuple[NotificationType, bool]:
    """Takes the fields of `PUT /types/{key}`. Also returns whether the type was new.

    It replaces an adopter's type. Of a built-in one it changes the fields given, and None restores a field.
    """
    return revise(key, _changes(key, **fields))


def whole_definition(key: str, fields: Json) -> Json:
    """Checks the same fields, and returns the row that they alone would give. It stores nothing."""
    row = original_of(key) | _changes(key, **fields)
    _check_batching(row["batch_key"], row["batch_window"])
    return row


@atomic
def delete_type(*, key: str) -> None:
    """A built-in type is as it first was. Notifications stay, with the wording that they were sent under."""
    if (row := NotificationType.objects.select_for_update().filter(key=key).first()) is None:
        if key not in catalog.BUILT_IN:
            raise NotFound("There is no such type.", code="unknown_type")
        return
    _keep(row)
    if key in catalog.BUILT_IN:
        revise(key, original_of(key))
    row.delete()


def revise(key: str, changes: Json) -> tuple[NotificationType, bool]:
    """Makes a new revision, unless nothing changes. The row's lock keeps the numbers in order."""
    row, created = NotificationType.objects.select_for_update().get_or_create(
        key=key, defaults=original_of(key)
    )
    latest = TypeRevision.objects.filter(type=key).aggregate(number=Max("number"))["number"] or 0
    is_new = created and key not in catalog.BUILT_IN
    if created:
        row.revision = latest if is_new else max(latest, 1)
    if not is_new:
        _keep(row)
    before = _in_effect(row)
    for name, value in changes.items():
        setattr(row, name, value)
    if _in_effect(row) != before:
        row.revision = max(latest, row.revision) + 1
    _check_batching(row.batch_key, row.batch_window)
    row.save()
    _keep(row)
    return row, is_new


def _changes(
    key: str, *, priority: int | None = None, channels: Sequence[str] | None = None, **fields: Any
) -> Json:
    inputs.checked(definitions.KEY.clean, key, path="key")
    given = dict.fromkeys(fields) | inputs.checked(definitions.TYPE.clean, fields)
    if channels is not None:
        if any(channel not in names() for channel in channels):
            raise Invalid.field("channels", f"A channel is one of {', '.join(names())}.")
        given["channels"] = in_order(channels)
    if priority is not None:
        given["priority"] = priority
    original = original_of(key)
    changes = {name: original[name] if value is None else value for name, value in given.items()}
    if key in catalog.BUILT_IN:
        _check_built_in(key, {name: value for name, value in changes.items() if value != original[name]})
        return changes
    if not changes.get("template"):
        raise Invalid.field("template", "This field is required.")
    return original | changes


def _check_batching(batch_key: str, batch_window: int | None) -> None:
    if batch_key and not batch_window:
        raise Invalid.field("batch_key", "Give a batch_window too.")


def _in_effect(row: NotificationType) -> catalog.Type:
    """Spelling out a default changes nothing, so what the API answers can be put back."""
    return categories.with_listing({row.key: catalog.from_row(row)})[row.key]


def _keep(row: NotificationType) -> None:
    definition = {"definition": revisions.definition_of(row)}
    TypeRevision.objects.update_or_create(type=row.key, number=row.revision, defaults=definition)


def original_of(key: str) -> Json:
    """Returns its row, before any field is given."""
    row = revisions.definition_of(NotificationType(title="", channels=None))  # The catalog has the channels.
    del row["key"], row["revision"]
    if notification_type := catalog.BUILT_IN.get(key):
        return row | {"priority": notification_type.priority, "grouped": notification_type.grouped}
    return row


def _check_built_in(key: str, changes: Json) -> None:
    if key == catalog.SYSTEM and changes.get("priority", Priority.CRITICAL) != Priority.CRITICAL:
        raise Invalid.field("priority", "A system notification is always critical.")
    if key == catalog.MESSAGE and (others := changes.keys() - _FOR_CHAT):
        raise Invalid.field(
            min(others), f"Of chat messages, only these can be changed: {', '.join(sorted(_FOR_CHAT))}."
        )
    if key == catalog.MESSAGE and not for_every_type().issuperset(changes.get("channels", ())):
        raise Invalid.field("channels", f"Chat messages can have {', '.join(in_order(for_every_type()))}.")
