"""What the record says has happened since the moment that the database has gone back to."""

from pathlib import Path

from django.core.files.storage import default_storage

from operations.backup import erasures, revocations


class Since:
    """This holds what has happened since a backup, according to the stored files and to those of an old data
    folder.
    """

    def __init__(self, old_place: Path | None) -> None:
        self.recorded_erasures = erasures.read(old_place)
        self.erased = erasures.missing(self.recorded_erasures)
        old_storages = [revocations.storage_in(old_place)] if old_place else []
        self.revoked = revocations.missing(default_storage, *old_storages)

    def repeat(self) -> None:
        erasures.repeat(self.erased)
        revocations.repeat(self.revoked)
