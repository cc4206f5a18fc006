from collections import defaultdict
from typing import NamedTuple

from core.db import sql
from operations.imports.formats import values
from operations.imports.formats.records import BadRow, Layout, Record, quoted
from operations.imports.importers import people
from operations.imports.importers.base import Done, Importer, Outcome, Run
from realtime.models import Room, RoomKind, Visibility
from realtime.names import RESERVED_KINDS, clean_room, kind_key, kind_of
from realtime.services import rooms


class MemberRow(NamedTuple):
    room: str
    user: str


class MemberImporter(Importer[MemberRow]):
    noun = "room members"
    layout = Layout(
        required=["room", "user"], aliases={"user_id": "user", "member": "user", "member_id": "user"}
    )

    def __init__(self, run: Run, *, visibility: str = Visibility.MEMBERS) -> None:
        super().__init__(run)
        self._visibility = visibility

    def parse(self, record: Record) -> MemberRow:
        name = (values.text(record.values, "room") or "").strip()
        values.check_one_line("room", name)
        try:
            room = clean_room(name)
        except ValueError as error:
            raise BadRow(f"room: {quoted(name)} is not a room. {error}") from None
        if kind_of(room) in RESERVED_KINDS:
            raise BadRow(f"room: rooms of the kind {kind_of(room)} cannot be given members.")
        return MemberRow(room, values.as_id("user", record.values["user"]))

    def store(self, rows: list[MemberRow]) -> list[Outcome]:
        named = {row.room for row in rows}
        users = people.look_up(self.run, {row.user for row in rows}, also_lock=named)
        source, pairs = sql.table(rows, room="text", member="text")
        present = set(
            sql.fetch(
                f"""SELECT room_id, user_id FROM {source} AS new
                    JOIN realtime_membership ON room_id = new.room AND user_id = new.member""",
                [pairs],
            )
        )
        joining: defaultdict[str, list[str]] = defaultdict(list)

        def decide(row: MemberRow) -> Outcome:
            if row.user in users.erased:
                return Done.ERASED
            if row.user not in users.known:
                return people.unknown("user", row.user)
            if row in present or (self.run.dry and self.run.scratch.count(row.room, row.user) > 1):
                return Done.PRESENT
            present.add(row)
            joining[row.room].append(row.user)
            return Done.IMPORTED

        outcomes = [decide(row) for row in rows]
        if not self.run.dry:
            self._define({room for room, _ in present})
            for room, user_ids in sorted(joining.items()):
                rooms.change_members(room=room, add=user_ids)
        return outcomes

    def _define(self, names: set[str]) -> None:
        """Defines those without a definition of their own. One that has a kind keeps the kind's features."""
        own = Room.objects.filter(key__in=sql.among(names)).exclude(visibility="", parent=None)
        kinds = {kind.key: kind for kind in RoomKind.objects.filter(key__in={*map(_kind_key_of, names)})}
        for room in sorted(names.difference(own.values_list("key", flat=True))):
            kind = kinds.get(_kind_key_of(room), RoomKind())
            rooms.define_room(
                room=room, visibility=self._visibility, viewers=kind.viewers, client_events=kind.client_events
            )


def _kind_key_of(room: str) -> str:
    return kind_key(kind_of(room))
