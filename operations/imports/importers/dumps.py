"""Imports what `dumpdata` writes for django-notifications, with any users and content types beside it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from accounts.models import User
from core.text.jsontext import Json
from notifications import catalog
from operations.imports.formats import values
from operations.imports.formats.documents import JsonReader, is_json
from operations.imports.formats.records import BadFile, BadRow, Layout, Record, quoted
from operations.imports.formats.source import Source
from operations.imports.importers.base import Done, Outcome, Run
from operations.imports.importers.notifications import NotificationImporter, NotificationRow
from operations.imports.importers.users import UserImporter, UserRow

# A notification whose verb is not mapped gets this type.
ACTIVITY = "activity"

_LAYOUT = Layout(required=["model", "fields"], optional=["pk"])
_USER = "auth.user"
_ROLES = ("actor", "target", "action_object")


class _Reference(NamedTuple):
    """This points to a row of one of the dump's models."""

    label: str
    id: str

    @property
    def type(self) -> str:
        return self.label.rpartition(".")[2]


def is_dump(source: Source) -> bool:
    if not is_json(source):
        return False
    try:
        first = next((record for record in JsonReader(source, _LAYOUT) if not record.problem), None)
    except BadFile:  # It may be readable as notifications. If it is not, that reader says why.
        return False
    return first is not None and "model" in first.values and isinstance(first.values.get("fields"), dict)


class DumpImporter(NotificationImporter):
    layout = _LAYOUT
    parses_ahead = False

    def __init__(self, run: Run, *, types: Mapping[str, str], content_types: Mapping[str, str]) -> None:
        super().__init__(run, types=types)
        self._content_types = dict(content_types)
        self._user_models = {_USER}
        self._actor_types: set[str] = set()
        self._has_users = self._has_notifications = False

    def observe(self, record: Record) -> None:
        fields, model, pk = _fields(record), str(record.values.get("model")).lower(), record.values.get("pk")
        if _is_notification(record):
            self._has_notifications = True
            self.run.times.observe(record.line, fields.get("timestamp"))
            if isinstance(actor_type := fields.get("actor_content_type"), int | str) and actor_type != "":
                self._actor_types.add(str(actor_type))
        elif _is_user(record):
            self._has_users = True
            self._user_models.add(model)
            with suppress(BadRow):
                if pk is not None and (name := _natural_name(fields)):
                    self.run.scratch.put("named", name, values.as_id("pk", pk))
        elif model == "contenttypes.contenttype" and pk is not None:
            self._content_types.setdefault(str(pk), f"{fields.get('app_label')}.{fields.get('model')}")

    def survey(self, records: Iterable[Record]) -> int:
        count = super().survey(records)
        if not self._has_notifications:
            raise BadFile(
                "This dump holds no notifications. Run `dumpdata notifications` with your user model."
            )
        unnamed = sorted(self._actor_types - self._content_types.keys())
        if not unnamed or any(map(self._is_user_model, self._content_types.values())):
            return count
        if len(self._actor_types) > 1:
            raise BadFile(
                f"Actors have the content types {', '.join(unnamed)}, and the dump does not say which is the "
                f"user. Add --content-type NUMBER={_USER}, or dump with --natural-foreign."
            )
        self._content_types[unnamed[0]] = _USER
        self.note(
            f"All actors have content type {unnamed[0]}, and are taken for users. "
            "--content-type changes that."
        )
        return count

    def outcomes(self, records: Iterable[Record]) -> Iterator[tuple[Record, Outcome]]:
        """Imports the users first, wherever they stand in the file."""
        if self._has_users:
            yield from self._user_outcomes(filter(_is_user, records))
        for record, outcome in super().outcomes(filter(_is_ours, records)):
            yield self._self_contained(record) if isinstance(outcome, BadRow) else record, outcome

    def parse(self, record: Record) -> NotificationRow | Done:
        fields = {name: value for name, value in _fields(record).items() if value is not None and value != ""}
        for name in ("recipient", "verb", "timestamp"):
            if name not in fields:
                raise BadRow(f"{name}: this is missing.")
        if values.flag(fields, "deleted"):
            return Done.DELETED
        about = {role: self._reference(fields, role) for role in _ROLES}
        actor = about["actor"] if about["actor"] and self._is_user_model(about["actor"].label) else None
        entity = about["target"] or about["action_object"] or (None if actor else about["actor"])
        data = values.json_object(fields, "data") or {}
        if description := values.text(fields, "description"):
            data.setdefault("description", description)
        if about["target"] and (made := about["action_object"]):
            data.setdefault("action_object", {"type": made.type, "id": made.id})
        verb = (values.text(fields, "verb") or "").strip()
        kind = self.mapped(verb)
        given = {
            "id": record.values.get("pk"),
            "recipient": self._recipient(fields["recipient"]),
            "actor": actor and actor.id,
            "read": values.flag(fields, "unread") is False,
            "created_at": self.run.times.read("timestamp", fields["timestamp"]).isoformat(),
            "data": data,
            **({"entity_type": entity.type, "entity_id": entity.id} if entity else {}),
        }
        if kind in (None, catalog.SYSTEM):
            given["message"] = f"{{actor}} {verb}" if actor else verb
        return self.row(given, kind or ACTIVITY)

    def _reference(self, fields: Json, role: str) -> _Reference | None:
        content_type, object_id = fields.get(f"{role}_content_type"), fields.get(f"{role}_object_id")
        if content_type is None or object_id is None:
            return None
        return _Reference(self._label(content_type), values.as_id(f"{role}_object_id", object_id))

    def _label(self, content_type: Any) -> str:
        if isinstance(content_type, list):
            return ".".join(map(str, content_type)).lower()
        if (label := self._content_types.get(str(content_type))) is None:
            label = f"unknown.content_type_{content_type}"
            self.note(
                f"The dump does not name content type {quoted(content_type)}, so its entities have the type "
                "content_type_NUMBER. --content-type NUMBER=app.model names it."
            )
        return label

    def _is_user_model(self, label: str) -> bool:
        return label in self._user_models or label.rpartition(".")[2] in {"user", "customuser"}

    def _recipient(self, value: Any) -> Any:
        """Returns the recipient's id.

        A natural key is a list that holds the name with which the user logs in.
        """
        if not (isinstance(value, list) and len(value) == 1):
            return value
        name = values.text({"recipient": value[0]}, "recipient") or ""
        if (user_id := self.run.scratch.get("named", name)) is None:
            if (user_id := _id_named(name)) is None:
                raise BadRow(f"recipient: no user has the username {quoted(name)}. Import the users first.")
            self.run.scratch.put("named", name, user_id)
        return user_id

    def _user_outcomes(self, records: Iterable[Record]) -> Iterator[tuple[Record, Outcome]]:
        """Imports the dump's users.

        Only a rejected user counts among the rows. Those who are here already are left as they are.
        """
        created = 0
        for record, outcome in _DumpedUsers(self.run, update=False).outcomes(records):
            created += outcome is Done.IMPORTED
            if isinstance(outcome, BadRow):
                record.raw["fields"]["password"] = ""  # The rejects file has no use for its hash.
                yield record, outcome
        self.note(f"New users from the dump: {created:,}. Their passwords and staff rights are not imported.")

    def _self_contained(self, record: Record) -> Record:
        """Makes a row stand alone, since a rejects file lacks the dump's users and content types."""
        fields = _fields(record)
        for role in _ROLES:
            if (content_type := fields.get(f"{role}_content_type")) is not None:
                label = self._label(content_type)
                fields[f"{role}_content_type"] = (_USER if self._is_user_model(label) else label).split(".")
        with suppress(BadRow):
            if "recipient" in fields:
                fields["recipient"] = self._recipient(fields["recipient"])
        return record


class _DumpedUsers(UserImporter):
    layout = _LAYOUT

    def parse(self, record: Record) -> UserRow:
        fields = _fields(record)
        user_id = record.values.get("pk")
        if user_id is None:  # The dump was made with --natural-primary.
            name = _natural_name(fields) or ""
            if (user_id := _id_named(name)) is None:
                raise BadRow(
                    "pk: this is missing, and it becomes the user's id. Dump without --natural-primary."
                )
        names = (values.text(fields, name) for name in ("first_name", "last_name"))
        given = {name: fields.get(name) for name in ("username", "email", "is_active")}
        given |= {"id": user_id, "display_name": " ".join(filter(None, names))[:150]}
        return super().parse(Record(record.line, given, record.raw))


def _fields(record: Record) -> Json:
    fields = record.values.get("fields")
    return fields if isinstance(fields, dict) else {}


def _is_notification(record: Record) -> bool:
    """Goes by the model's name or by its fields, since a site may have swapped the model for its own."""
    return record.values.get("model") == "notifications.notification" or (
        _fields(record).keys() >= {"verb", "recipient", "actor_object_id"}
    )


def _is_user(record: Record) -> bool:
    fields = _fields(record)
    return bool(fields) and (
        record.values.get("model") == _USER or fields.keys() >= {"password", "last_login"}
    )


def _is_ours(record: Record) -> bool:
    """Accepts a notification, and anything malformed that should have been a row of the dump."""
    return _is_notification(record) or not record.values.keys() >= {"model", "fields"}


def _natural_name(fields: Json) -> str | None:
    return values.text(fields, "username") or values.text(fields, "email")


def _id_named(name: str) -> str | None:
    if found := User.objects.filter(username=name).values_list("id", flat=True).first():
        return found
    sharing = (
        list(User.objects.filter(email__iexact=name).values_list("id", flat=True)[:2]) if "@" in name else []
    )
    return sharing[0] if len(sharing) == 1 else None
