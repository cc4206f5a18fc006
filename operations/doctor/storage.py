"""The stored files."""

from collections.abc import Iterator

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from core.ids import new_text_id
from operations.backup import erasures, revocations, stored_files
from operations.doctor.findings import Finding

_FIX = (
    "Correct BELFRY_STORAGE_URL, and let Belfry list, read, write and delete there. "
    "In a bucket with versions, it must also list and delete those."
)


def round_trip() -> Iterator[Finding]:
    try:
        name = default_storage.save(f"doctor-{new_text_id()}", ContentFile(b"probe"))
        try:
            default_storage.open(name).close()
            default_storage.listdir("")
        finally:
            default_storage.delete(name)
    except OSError as error:
        yield Finding(f"Files cannot be stored: {error.__cause__ or error}", _FIX)


def against_database() -> Iterator[Finding]:
    try:
        files = stored_files.compare()
        erased = erasures.missing(erasures.read()).user_ids
        revoked = revocations.unknown_ids(default_storage)
    except OSError as error:
        yield Finding(
            f"The stored files cannot be read: {error.__cause__ or error}",
            "Run this as the server's account, and with its settings.",
        )
        return
    if files.missing:
        yield Finding(str(files), stored_files.ADVICE)
    if erased or revoked:
        yield Finding(
            f"The database has gone back in time. Erasures undone: {len(erased):,}. "
            f"Revocations undone: {len(revoked):,}.",
            "Run `belfry repeat_erasures`.",
        )
