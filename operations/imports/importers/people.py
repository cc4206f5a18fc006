"""Looks up the users whom rows name."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from accounts.personal_data.privacy import erased_among
from core.db import sql
from core.db.batches import batched
from operations.imports.formats.records import BadRow, quoted
from operations.imports.formats.values import spreadsheet_advice
from operations.imports.importers.base import Run
from realtime.events import log
from realtime.names import user_room

# A dry run keeps under this topic the users that the same file would have created by now.
WOULD_EXIST = "user"


@dataclass
class People:
    known: set[str]
    erased: set[str]

    def unknown_among(self, user_ids: Iterable[str]) -> list[str]:
        return [user_id for user_id in user_ids if user_id not in self.known and user_id not in self.erased]


def look_up(run: Run, user_ids: set[str], *, also_lock: Collection[str] = ()) -> People:
    """Locks the users' rooms, as an erasure does. So an erasure either shows here, or finds our rows."""
    source, ids = sql.column(user_ids)
    known = {user_id for (user_id,) in sql.fetch(f"SELECT id FROM accounts_user WHERE id IN {source}", [ids])}
    if run.dry:
        known.update(
            user_id for user_id in user_ids - known if run.scratch.get(WOULD_EXIST, user_id) is not None
        )
    else:
        log.lock([*map(user_room, known), *also_lock])
    erased = {user_id for batch in batched(user_ids, 10_000) for user_id in erased_among(batch)}
    return People(known - erased, erased)


def unknown(name: str, user_id: str) -> BadRow:
    advice = spreadsheet_advice(user_id) or "Import the users first."
    return BadRow(f"{name}: there is no user {quoted(user_id)}. {advice}")
