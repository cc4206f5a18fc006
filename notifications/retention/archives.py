"""The archive: files of compressed JSON Lines, in the columns that `import_notifications` reads."""

import gzip
import hashlib
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import IO

import orjson
from django.conf import settings
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, Storage, storages
from django.db.models import Min, QuerySet
from django.utils import timezone

from accounts.models import Erasure
from accounts.personal_data.privacy import erased_among
from core.db.batches import batched
from core.text.jsontext import Json, dumps
from notifications.models import Notification, State
from notifications.models.content import PASSED_ON

FOLDER = "archive/notifications"

# Holds the time up to which erasures have been applied to the files.
_MARKER = "archive/erasures-applied"
_GZIP_MAGIC = b"\x1f\x8b"
_SAME = ("type", "entity_type", "entity_id", "entity_title", "entity_url", "message", *PASSED_ON)


class ArchiveError(Exception):
    pass


def row_of(notification: Notification) -> Json:
    return {
        "id": notification.id,
        "recipient": notification.user_id,
        "actor": notification.actor_id,
        **{name: getattr(notification.content, name) for name in _SAME},
        "revision": notification.content.revision,
        "cancel_key": notification.content.cancel_key,
        "action": notification.action,
        "acted_at": notification.acted_at,
        "read_at": notification.read_at,
        "read": notification.read_at is not None,
        "archived": notification.state in {State.ARCHIVED, State.UNLISTED},
        "created_at": notification.created_at,
    }


def write(month: str, rows: Iterable[Json]) -> None:
    """When it returns, the rows have been read back from the storage."""
    written, storage = hashlib.sha256(), _storage()
    with tempfile.TemporaryFile() as draft:
        with gzip.GzipFile(fileobj=draft, mode="wb", compresslevel=6) as packed:
            for row in rows:
                packed.write(line := dumps(row) + b"\n")
                written.update(line)
            if not packed.tell():
                return
        draft.seek(0)
        name = storage.save(f"{FOLDER}/{month}-{written.hexdigest()[:16]}.jsonl.gz", File(draft))
    with storage.open(name) as stored:
        intact = _digest_of(stored) == written.digest()
        if isinstance(storage, FileSystemStorage):  # Its rows are about to be deleted, durably.
            os.fsync(stored.fileno())
    if not intact:
        storage.delete(name)
        raise ArchiveError(f"{name} did not read back as it was written, so nothing was deleted.")


def apply_erasures() -> None:
    """Rewrites the files that name an erased user. It reads them only if there has been a new erasure."""
    storage = _storage()
    unfinished = Erasure.objects.filter(unfinished_id__gt="").aggregate(first=Min("requested_at"))["first"]
    now = unfinished or timezone.now()
    if not (names := _files(storage)) or not _new_erasures(storage).exists():
        return
    for name in names:
        path = f"{FOLDER}/{name}"
        if any(names_erased for _row, names_erased in _read(path)):
            write(name[:7], (row for row, names_erased in _read(path) if not names_erased))
            storage.delete(path)
    storage.delete(_MARKER)
    storage.save(_MARKER, ContentFile(now.isoformat().encode()))


def read_all_again() -> None:
    """Call it after a restore, which may bring back files from before the last erasures."""
    _storage().delete(_MARKER)


def _storage() -> Storage:
    return storages["archive" if "archive" in settings.STORAGES else "default"]


def _files(storage: Storage) -> list[str]:
    try:
        return [name for name in storage.listdir(FOLDER)[1] if name.endswith(".gz")]
    except FileNotFoundError:
        return []


def _new_erasures(storage: Storage) -> QuerySet[Erasure]:
    try:
        with storage.open(_MARKER) as marker:
            return Erasure.objects.filter(requested_at__gte=datetime.fromisoformat(marker.read().decode()))
    except (FileNotFoundError, ValueError):
        return Erasure.objects.all()


def _read(path: str) -> Iterator[tuple[Json, bool]]:
    """Yields each row, and whether it names an erased user."""
    try:
        with _storage().open(path) as stored:
            for rows in batched(map(orjson.loads, _lines(stored)), 2000):
                erased = erased_among({user_id for row in rows for user_id in _people(row)})
                yield from ((row, not erased.isdisjoint(_people(row))) for row in rows)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError) as error:
        raise ArchiveError(f"{path} is damaged. Repair it, or move it away.") from error


def _people(row: Json) -> set[str]:
    subject = row["entity_id"] if row["entity_type"] == "user" else None
    return {row["recipient"], row["actor"], subject} - {None}


def _digest_of(stored: IO[bytes]) -> bytes | None:
    digest = hashlib.sha256()
    try:
        for line in _lines(stored):
            digest.update(line)
    except (OSError, EOFError, zlib.error):
        return None
    return digest.digest()


def _lines(stored: IO[bytes]) -> Iterator[bytes]:
    """Some storages, such as Google's, give a .gz file back decompressed."""
    packed = stored.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC
    stored.seek(0)
    if packed:
        with gzip.GzipFile(fileobj=stored, mode="rb") as unpacked:
            yield from unpacked
    else:
        yield from stored
