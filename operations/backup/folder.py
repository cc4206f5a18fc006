"""The data folder: the embedded database, the generated secret and stored files."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.files.storage import Storage, default_storage
from filelock import FileLock, Timeout

from core.errors import Conflict

DATABASE = "belfry.sqlite3"
SECRET = "secret_key"
FILES = "files"
# These say that a site is running in this very place, which would be false of a copy.
_OF_THE_PLACE = ("heartbeat/", "revocations/site-")


@contextmanager
def without_server(folder: Path) -> Iterator[None]:
    """Holds the embedded server's own lock, so that none starts meanwhile."""
    try:
        held = FileLock(folder / "server.lock").acquire(timeout=1)
    except Timeout:
        raise Conflict(f"A Belfry server is using {folder}. Stop it first.") from None
    with held:
        yield


def open_database(path: Path) -> closing[sqlite3.Connection]:
    """Opens an existing database, and never creates one."""
    return closing(
        sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True, isolation_level=None, timeout=20)
    )


def names_in(storage: Storage, folder: str) -> list[str]:
    """Lists one folder of stored files. On a disk, a folder exists only once it has had a file."""
    try:
        return storage.listdir(folder)[1]
    except FileNotFoundError:
        return []


def kept_files(folder: Path) -> Iterator[Path]:
    yield folder / SECRET
    # What is left in the data folder then is stale, and may have been erased since.
    if not settings.BELFRY_FILES_ELSEWHERE:
        yield from _stored_files(folder)


def _stored_files(folder: Path) -> Iterator[Path]:
    for parent, _, names in os.walk(folder / FILES, onerror=_fail_unless_gone, followlinks=True):
        for path in (Path(parent, name) for name in names):
            if not path.relative_to(folder / FILES).as_posix().startswith(_OF_THE_PLACE):
                yield path


def _fail_unless_gone(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error


def copy_files(source: Path) -> None:
    """Copies a data folder's files to where files are kept.

    A file that a failed attempt left half written is replaced.
    """
    for path in _stored_files(source):
        if default_storage.exists(name := path.relative_to(source / FILES).as_posix()):
            if default_storage.size(name) == path.stat().st_size:
                continue
            default_storage.delete(name)
        with path.open("rb") as content:
            default_storage.save(name, content)
