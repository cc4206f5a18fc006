from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple
from uuid import UUID

from django.conf import settings

from core.db.sql import among
from core.errors import Invalid
from core.ids import rising_ids
from core.text.jsontext import Json, loads
from notifications import catalog, inputs, visibility
from notifications.models import Notification
from notifications.models.content import MAX_KEY_LENGTH, MAX_TITLE_LENGTH, PASSED_ON
from notifications.models.types import MAX_TYPE_LENGTH
from notifications.retention import expiry, partitions
from notifications.services import Imported, insert_imported
from operations.imports.formats import values
from operations.imports.formats.records import BadRow, Layout, Record, quoted
from operations.imports.importers import ledger, people
from operations.imports.importers.base import Done, Importer, Outcome, Run

_ARCHIVE_KEYS = {"id", "entity_title", "entity_url", "data", "read_at", "archived"}
_PASSED_ON = [name for name in PASSED_ON if name != "data"]  # A CSV file may hold these as text.


class NotificationRow(NamedTuple):
    digest: str
    content: Imported
    # A row of Belfry's own archive keeps its id, and may come back as often as it is archived.
    restored: bool = False


class NotificationImporter(Importer[NotificationRow]):
    noun = "notifications"
    parses_ahead = True
    layout = Layout(
        required=["recipient", "type", "created_at"],
        optional=[
            *("id", "actor", "message", "data", "read", "unread", "read_at", "archived"),
            *("entity", "entity_type", "entity_id", "entity_title", "entity_url"),
            *_PASSED_ON,
            *("action", "acted_at", "cancel_key", "revision"),
        ],
        aliases={
            "recipient_id": "recipient",
            "actor_id": "actor",
            "is_read": "read",
            "timestamp": "created_at",
        },
        times=["created_at", "read_at", "acted_at"],
        prose=["message"],
    )

    def __init__(self, run: Run, *, types: Mapping[str, str]) -> None:
        super().__init__(run)
        self._types = {_folded(key): key for key in catalog.all_types() if key != catalog.MESSAGE}
        if undefined := [key for key in types.values() if key not in self._types.values()]:
            raise Invalid(
                f"There is no type {quoted(undefined[0])}. Choose from: {', '.join(self._types.values())}."
            )
        self._mapping = {_folded(theirs): ours for theirs, ours in types.items()}
        self._cutoff = expiry.cutoff()
        self._stranger = ""
        self._ids = rising_ids()

    def mapped(self, theirs: str) -> str | None:
        return self._mapping.get(_folded(theirs))

    def parse(self, record: Record) -> NotificationRow | Done:
        given = record.values
        written = values.text(given, "type", longest=MAX_TYPE_LENGTH) or ""
        if archived_id := _archived_id(record):  # Its type may have been deleted since.
            content = self.row(given, self.mapped(written) or written).content
            revision = None if self.mapped(written) else _revision(given)
            content = content._replace(id=archived_id, revision=revision)
            return NotificationRow(archived_id.hex, content, restored=True)
        if not (kind := self.mapped(written) or self._types.get(_folded(written))):
            raise BadRow(
                f"type: there is no type {quoted(written)}. Define it, or map it with --map OLD=NEW."
            )
        if "entity" in given:
            entity = values.json_object(given, "entity") or {}
            given = {f"entity_{name}": value for name, value in entity.items() if value != ""} | given
        return self.row(given, kind)

    def row(self, given: Json, kind: str) -> NotificationRow:
        created_at = self.run.times.read("created_at", given["created_at"])
        read_at = self.run.times.read("read_at", given["read_at"]) if "read_at" in given else None
        read = values.flag(given, "read")
        if read is None:
            read = values.flag(given, "unread") is False or read_at is not None
        message = values.text(given, "message", longest=settings.BELFRY_MAX_NOTIFICATION_LENGTH) or ""
        if kind == catalog.SYSTEM and not message.strip():
            raise BadRow("message: a system notification needs one.")
        entity_type = (values.text(given, "entity_type", longest=MAX_TYPE_LENGTH) or "").strip()
        entity_id = values.identifier(given, "entity_id")
        if entity_id and not entity_type:
            raise BadRow("entity_type: this is missing, though there is an entity_id.")
        self.note_if_formatted("entity_id", entity_id)
        self.note_if_formatted("id", own_id := values.identifier(given, "id"))
        content = Imported(
            id=next(self._ids),
            recipient=values.as_id("recipient", given["recipient"]),
            type=kind,
            created_at=created_at,
            actor=values.identifier(given, "actor"),
            entity_type=entity_type,
            entity_id=entity_id,
            entity_title=values.text(given, "entity_title", longest=MAX_TITLE_LENGTH) or "",
            entity_url=_link(given),
            message=message,
            data=values.json_object(given, "data") or {},
            read_at=(read_at or created_at) if read else None,
            archived=bool(values.flag(given, "archived")),
            passed_on={name: _passed_on(name, given[name]) for name in _PASSED_ON if name in given},
            cancel_key=values.text(given, "cancel_key", longest=MAX_KEY_LENGTH),
        )
        # Alone, another product's `action` is a verb, and no choice.
        if "action" in given and ("acted_at" in given or content.passed_on.get("actions")):
            acted_at = self.run.times.read("acted_at", given["acted_at"]) if "acted_at" in given else None
            content = content._replace(
                action=values.text(given, "action", longest=inputs.MAX_ACTION_ID_LENGTH),
                acted_at=acted_at or read_at or created_at,
            )
        # The read state is left out, since it changes between one export and the next.
        identity = own_id or (
            *(kind, created_at, content.actor, entity_type, entity_id, message.strip()),
            *(content.entity_title, content.entity_url, sorted(content.data.items())),
            # Digests are stored, so a row with neither must keep the one that it had.
            *((content.tenant, content.within) if content.tenant or content.within else ()),
        )
        return NotificationRow(
            ledger.digest("notification", self.run.source, content.recipient, identity), content
        )

    def prepare(self, rows: list[NotificationRow]) -> None:
        """Makes the partitions that the rows need.

        Made inside a batch's transaction, a partition would keep every inbox waiting until it ends.
        """
        moments = (row.content.created_at for row in rows)
        partitions.ensure({(moment.year, moment.month): moment for moment in moments}.values())

    def store(self, rows: list[NotificationRow]) -> list[Outcome]:
        users = people.look_up(self.run, {user_id for row in rows for user_id in _named(row.content)})
        shut_out = visibility.refused(
            (row.content.recipient, room) for row in rows if (room := row.content.within)
        )

        def obstacle(content: Imported) -> Outcome | None:
            if not users.erased.isdisjoint(_named(content)):
                return Done.ERASED
            if content.recipient not in users.known:
                return people.unknown("recipient", content.recipient)
            if (
                content.actor
                and content.actor not in users.known
                and values.spreadsheet_advice(content.actor)
            ):
                return people.unknown("actor", content.actor)
            if (content.recipient, content.within) in shut_out:
                return BadRow(
                    f"within: {quoted(content.recipient)} cannot see the room {quoted(content.within)}. "
                    "Define it, and import its members first."
                )
            return None

        obstacles = [obstacle(row.content) for row in rows]
        new = self._new_among([row for row, found in zip(rows, obstacles, strict=True) if found is None])
        fresh: list[Imported] = []
        outcomes: list[Outcome] = []
        for row, found in zip(rows, obstacles, strict=True):
            if found is None and row.digest in new:
                new.remove(row.digest)
                fresh.append(row.content)
                found = Done.IMPORTED
            outcomes.append(found or Done.PRESENT)
        if strangers := users.unknown_among(content.actor for content in fresh if content.actor):
            self._stranger = self._stranger or strangers[0]
            self.note(f"Some actors, such as {quoted(self._stranger)}, are not users. They read as Someone.")
        if any(content.created_at < self._cutoff for content in fresh):
            self.note(
                f"Notifications from before {self._cutoff:%Y-%m-%d} leave the inbox for the archive when "
                "retention next runs. To keep them, raise BELFRY_NOTIFICATION_RETENTION_MONTHS."
            )
        if fresh and not self.run.dry:
            insert_imported(fresh)
        return outcomes

    def _new_among(self, rows: list[NotificationRow]) -> set[str]:
        new = ledger.claim(self.run, [row.digest for row in rows if not row.restored])
        if restored := {row.content.id for row in rows if row.restored}:
            here = Notification.objects.filter(id__in=among(restored, "uuid")).values_list("id", flat=True)
            new.update(own_id.hex for own_id in restored.difference(here))
        return new


def _named(content: Imported) -> list[str]:
    about = content.entity_id if content.entity_type == "user" else None
    return [user_id for user_id in (content.recipient, content.actor, about) if user_id]


def _archived_id(record: Record) -> UUID | None:
    if isinstance(record.raw, dict) and record.raw.keys() >= _ARCHIVE_KEYS:
        with suppress(ValueError):
            own_id = UUID(str(record.raw["id"]))
            return own_id if own_id.version == 7 else None
    return None


def _revision(given: Json) -> int:
    """An archive without revisions is from before the upgrade that made each type's wording its first."""
    try:
        return inputs.whole(0, 2**31 - 1).clean(given.get("revision", 1))
    except ValueError as error:
        raise BadRow(f"revision: {error}") from None


def _passed_on(name: str, value: object) -> object:
    if name == "tenant":
        return values.as_id(name, value)
    try:
        if isinstance(value, str) and isinstance(PASSED_ON[name].unset, list):
            value = loads(value)
        return PASSED_ON[name].input.clean(value)
    except (ValueError, Invalid) as error:
        raise BadRow(f"{name}: {error}") from None


def _link(given: Json) -> str:
    url = values.text(given, "entity_url")
    try:
        return inputs.clean_url(url.strip()) if url else ""
    except ValueError as error:
        raise BadRow(f"entity_url: {error}") from None


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
