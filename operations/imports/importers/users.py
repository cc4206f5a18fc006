from typing import NamedTuple

from rest_framework.exceptions import ValidationError

from accounts.api.serializers import UserSerializer
from accounts.models import User
from accounts.personal_data.privacy import erased_among
from accounts.services import upsert_users
from core.text.jsontext import Json, dumps, loads
from operations.imports.formats import values
from operations.imports.formats.records import BadRow, Layout, Record, quoted
from operations.imports.importers import providers
from operations.imports.importers.base import Done, Importer, Outcome, Run
from operations.imports.importers.people import WOULD_EXIST

_TEXTS = ("username", "display_name", "email", "timezone", "locale", "avatar_url", "phone")
_FIELDS = (*_TEXTS, "is_active")


class UserRow(NamedTuple):
    id: str
    fields: Json
    doubt: str = ""  # This says why no new user may get this id.


class UserImporter(Importer[UserRow]):
    noun = "users"
    layout = Layout(
        required=["id"],
        optional=_FIELDS,
        foreign=providers.FIELDS,
        aliases={"user_id": "id", "active": "is_active", "email_address": "email", "language": "locale"}
        | providers.ID_ALIASES,
        translate=providers.flattened,
    )

    def __init__(self, run: Run, *, update: bool = True) -> None:
        super().__init__(run)
        self._update = update
        self._checks = UserSerializer().fields

    def parse(self, record: Record) -> UserRow:
        given = providers.with_whole_phone(providers.unguarded(record))
        user_id = values.as_id("id", given.get("id"))
        values.check_one_line("id", user_id)
        fields: Json = {
            name: self._checked(name, value)
            for name in _TEXTS
            if (value := (values.text(given, name) or "").strip())
        }
        for name, value in providers.profile_in(given).items():
            try:
                fields[name] = fields.get(name) or self._checked(name, value)
            except BadRow:
                if name == "email":
                    raise
                self.note(f"{name}: some users are imported without it, as Belfry cannot use their value.")
        if (active := values.flag(given, "is_active")) is not None:
            fields["is_active"] = active
        elif providers.is_disabled(given):  # No provider's file lifts a suspension that was made here.
            fields["is_active"] = False
        # JSON and a cell such as ="12.0" both say that the id is text. A bare cell does not.
        is_bare = isinstance(record.raw, list) and user_id in map(str.strip, record.raw)
        return UserRow(user_id, fields, values.spreadsheet_advice(user_id) if is_bare else "")

    def _checked(self, name: str, value: str) -> str:
        try:
            return str(self._checks[name].run_validation(value))
        except ValidationError as error:
            raise BadRow(f"{name}: {quoted(value)}: {' '.join(map(str, error.detail))}") from None

    def store(self, rows: list[UserRow]) -> list[Outcome]:
        ids = {row.id for row in rows}
        erased = erased_among(ids)
        users: dict[str, Json] = {
            user["id"]: dict(user) for user in User.objects.filter(id__in=ids).values("id", *_FIELDS)
        }
        wanted = {row.fields["username"] for row in rows if "username" in row.fields}
        holders = dict(User.objects.filter(username__in=wanted).values_list("username", "id"))
        changes: dict[str, Json] = {}

        def decide(row: UserRow) -> Outcome:
            if row.id in erased:
                return Done.ERASED
            before = users.get(row.id)
            if before is None and self.run.dry:
                before = self._imagined(row.id)
            if before is None and row.doubt:
                return BadRow(f'id: {row.doubt} If it is meant, write ="{row.id}".')
            if before is not None and (not self._update or row.fields.items() <= before.items()):
                return Done.PRESENT
            if name := row.fields.get("username"):
                holder = holders.get(name) or (self.run.dry and self.run.scratch.get("username", name))
                if holder and holder != row.id:
                    return BadRow(f"username: {quoted(name)} belongs to the user {quoted(holder)}.")
                holders[name] = row.id
            users[row.id] = (before or {}) | row.fields
            changes.setdefault(row.id, {}).update(row.fields)
            return Done.IMPORTED if before is None else Done.UPDATED

        outcomes = [decide(row) for row in rows]
        if self.run.dry:
            for user_id, fields in changes.items():
                self.run.scratch.put(WOULD_EXIST, user_id, dumps(users[user_id]).decode())
                if "username" in fields:
                    self.run.scratch.put("username", fields["username"], user_id)
        elif changes:
            upsert_users(users=changes)
        return outcomes

    def _imagined(self, user_id: str) -> Json | None:
        found = self.run.scratch.get(WOULD_EXIST, user_id)
        return None if found is None else dict(loads(found))
