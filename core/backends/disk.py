"""Files on a local disk: they outlast a power cut, and no other account can read them."""

import fcntl
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.storage import FileSystemStorage

_OF_OTHERS = stat.S_IRWXG | stat.S_IRWXO


class DiskStorage(FileSystemStorage):
    """A file is on disk before the row that names it is committed."""

    def _save(self, name: str, content: Any) -> str:
        saved: str = super()._save(name, content)  # type: ignore[misc]
        sync(Path(self.path(saved)))
        return saved


def sync(file: Path) -> None:
    """Writes the file to disk, and then its name."""
    for path in (file, file.parent):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
            if sys.platform == "darwin":
                # There, fsync stops at the drive's cache. A network share does not know this request.
                with suppress(OSError):
                    fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        finally:
            os.close(descriptor)


def close_to_others() -> None:
    """Takes other accounts' access away from what an earlier release wrote, or an operator copied in.

    A folder that the operator has named keeps its mode, since it may be a home folder or hold other things.
    """
    data, files = settings.BELFRY_DATA_DIR, Path(settings.MEDIA_ROOT)
    for path in (
        *(data / f"belfry.sqlite3{suffix}" for suffix in ("", "-wal", "-shm")),
        *(data / name for name in ("secret_key", "files", "mail")),
        *(files / name for name in ("chat", "reports", "archive", "erasures")),
    ):
        with suppress(OSError):  # It is not there, or belongs to another account.
            if (mode := stat.S_IMODE(path.stat().st_mode)) & _OF_OTHERS:
                path.chmod(mode & ~_OF_OTHERS)
