"""A record of erasures that outlives the database, so that a restore does not bring anyone back.

Each is an empty file among the stored files, named by its time and by the SHA-256 of the user's id.
"""

import os
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from accounts.models import Erasure, User
from accounts.personal_data import privacy
from core.db.batches import batched, one_by_one
from operations.backup.folder import FILES, names_in

FOLDER = "erasures"
_NAME = re.compile(r"(\d{8}T\d{6}\.\d{6}Z)-([0-9a-f]{64})")


class Missing(NamedTuple):
    """This holds the erasures that the database does not know of, by digest, and the users whom they would
    erase.
    """

    times: dict[str, datetime]
    user_ids: list[str]


def record(user: User) -> None:
    _write(Erasure.objects.get(digest=privacy.digest_of(user.id)))


def record_all() -> None:
    """Records the erasures that were made before there was a record, or while the files were kept in another
    place.
    """
    recorded = read()
    for erasure in one_by_one(Erasure.objects.all()):
        if erasure.digest not in recorded or recorded[erasure.digest] < erasure.requested_at:
            _write(erasure)


def read(old_place: Path | None = None) -> dict[str, datetime]:
    """Returns when each digest was last erased, by the stored files and by an old place's copy of them."""
    names = names_in(default_storage, FOLDER) + (copy_in(old_place) if old_place else [])
    found = filter(None, map(_NAME.match, sorted(names)))
    return {erasure[2]: datetime.fromisoformat(erasure[1]) for erasure in found}


def copy_in(place: Path) -> list[str]:
    """Lists the record in a data folder, in its `files`, or in the record's own folder under any name."""
    for path in (place / FILES / FOLDER, place / FOLDER, place):
        if path.is_dir() and any(map(_NAME.match, names := os.listdir(path))):
            return names
    return []


def missing(recorded: dict[str, datetime]) -> Missing:
    times = dict(recorded)
    for digests in batched(recorded, 500):
        for digest, known in Erasure.objects.filter(digest__in=digests).values_list("digest", "requested_at"):
            if known >= times[digest]:
                del times[digest]
    if not times:
        return Missing(times, [])
    # A user who was made after the erasure only has the same id.
    user_ids = [
        user_id
        for user_id, created_at in one_by_one(User.objects.values_list("id", "created_at"))
        if (erased_at := times.get(privacy.digest_of(user_id))) and created_at <= erased_at
    ]
    return Missing(times, user_ids)


def repeat(found: Missing) -> None:
    for user_ids in batched(found.user_ids, 500):
        for user in User.objects.filter(id__in=user_ids):
            privacy.erase_user(user=user)
    # The database learns of the others too, so that no import brings them back.
    others = found.times.keys() - map(privacy.digest_of, found.user_ids)
    Erasure.objects.bulk_create(
        [Erasure(digest=digest, requested_at=found.times[digest]) for digest in others],
        batch_size=300,
        update_conflicts=True,
        unique_fields=["digest"],
        update_fields=["requested_at"],
    )
    record_all()


def _write(erasure: Erasure) -> None:
    name = f"{FOLDER}/{erasure.requested_at.astimezone(UTC):%Y%m%dT%H%M%S.%fZ}-{erasure.digest}"
    if not default_storage.exists(name):
        default_storage.save(name, ContentFile(b""))
