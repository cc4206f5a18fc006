"""A backup is a gzipped tar file of a manifest, the database, the generated secret and the stored files."""

import gzip
import json
import os
import shutil
import sqlite3
import tarfile
import tempfile
import zlib
from contextlib import closing, suppress
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from core.backends import disk
from core.errors import Conflict, Invalid
from core.text.jsontext import Json, dumps
from notifications.retention import archives
from operations.backup import folder, heartbeat, postgresql, revocations, stored_files
from realtime.events import epoch
from realtime.models import new_epoch

FORMAT = 1
_MANIFEST = "manifest.json"
_DATABASE = "database"


def create(target: Path) -> None:
    """Writes a backup, which is safe while Belfry runs.

    The file appears under its name only when it is complete and on disk.
    """
    if target.exists():
        raise Conflict(f"{target} exists already. Choose another name.")
    if not target.parent.is_dir():
        raise Invalid(f"There is no folder {target.parent}.")
    data = settings.BELFRY_DATA_DIR
    if (settings.BELFRY_EMBEDDED and not (data / folder.DATABASE).exists()) or not _has_tables():
        raise Invalid("There is no Belfry database to back up. Check BELFRY_DATA_DIR or DATABASE_URL.")
    if (files := stored_files.compare()).missing:
        raise Invalid(f"{files} No backup was made. {stored_files.ADVICE}")
    manifest = {
        "format": FORMAT,
        "database": connection.vendor,
        "created_at": timezone.now(),
        "migrations": sorted(MigrationRecorder(connection).applied_migrations()),
        "secret": revocations.fingerprint(settings.SECRET_KEY),
        "sites": sorted(revocations.sites_in(default_storage)),
    }
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".belfry-backup-") as name:
        work = Path(name)
        # The database goes first: rows leave it only after their archive file is written.
        if settings.BELFRY_EMBEDDED:
            _snapshot(data / folder.DATABASE, work / _DATABASE)
        else:
            manifest["pg_dump"] = postgresql.dump(work / _DATABASE)
        (work / _MANIFEST).write_bytes(dumps(manifest))
        draft = work / "draft"
        draft.touch(0o600)
        with tarfile.open(draft, "w:gz", compresslevel=3, dereference=True) as tar:
            tar.add(work / _MANIFEST, _MANIFEST)
            tar.add(work / _DATABASE, _DATABASE)
            for path in folder.kept_files(data):
                with suppress(FileNotFoundError):  # It has been deleted since it was listed.
                    tar.add(path, str(path.relative_to(data)))
        disk.sync(draft)
        draft.replace(target)
        disk.sync(target)


def restore(source: Path, *, old_place: Path | None, needs_record: bool) -> Json:
    """Restores only into an empty place, so that a slip destroys nothing.

    Returns the manifest, with `left_out`.
    """
    data = settings.BELFRY_DATA_DIR
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    with folder.without_server(data), tempfile.TemporaryDirectory(dir=data, prefix=".restore-") as name:
        if _has_tables():
            place = (
                "BELFRY_DATA_DIR to a new folder" if settings.BELFRY_EMBEDDED else "DATABASE_URL to a new one"
            )
            raise Conflict(f"There is a database here already, and a restore replaces none. Set {place}.")
        work = Path(name)
        _unpack(source, work)
        manifest = _checked_manifest(work) | {"left_out": []}
        if needs_record:
            _require_record(manifest, old_place)
        folder.copy_files(work)
        archives.read_all_again()
        if settings.BELFRY_EMBEDDED:
            _install_embedded(work, data)
        else:
            manifest["left_out"] = postgresql.restore(work / _DATABASE, dumped_by=manifest.get("pg_dump", 0))
            epoch.renew()
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        heartbeat.Witness().catch_up()
    return manifest


def sites_of(manifest: Json) -> set[str]:
    return {manifest["secret"], *manifest.get("sites", [])}


def restored_secret() -> str:
    if settings.BELFRY_EMBEDDED and not os.environ.get("BELFRY_SECRET_KEY"):
        return (settings.BELFRY_DATA_DIR / folder.SECRET).read_text().strip()  # It has just been replaced.
    return str(settings.SECRET_KEY)


def _require_record(manifest: Json, old_place: Path | None) -> None:
    storage = revocations.storage_in(old_place) if old_place else default_storage
    if revocations.sites_in(storage).isdisjoint(sites_of(manifest)):
        raise Invalid(
            f"This site's record of erasures and revocations is not in {old_place or stored_files.place()}. "
            f"Without it, users who were erased after {manifest['created_at']} come back, and keys and "
            "logins that were revoked work again. Name the old data folder with --from FOLDER. If it is "
            "lost, or the site ran only 0.2.0 or earlier, add --record-is-gone. Nothing was restored."
        )


def _has_tables() -> bool:
    return (
        bool(connection.introspection.table_names()) if settings.BELFRY_EMBEDDED else postgresql.has_tables()
    )


def _snapshot(source: Path, target: Path) -> None:
    with folder.open_database(source) as live, closing(sqlite3.connect(target)) as copy:
        live.backup(copy)
        if (verdict := copy.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
            raise Invalid(f"The database is damaged, so no backup was made: {verdict}")


def _unpack(source: Path, work: Path) -> None:
    try:
        with gzip.open(source) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
            for member in tar:
                path = (work / member.name).resolve()
                if not (path.is_relative_to(work) and (member.isfile() or member.isdir())):
                    raise tarfile.TarError(f"it holds {member.name!r}")
                if content := tar.extractfile(member):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.touch(0o600)
                    with path.open("wb") as file:
                        shutil.copyfileobj(content, file)
            while stream.read(2**16):  # The file is read to its end, where gzip's checksum is.
                pass
    except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Invalid(f"{source} is damaged, or is no backup: {error}. Nothing was restored.") from None


def _checked_manifest(work: Path) -> Json:
    try:
        manifest: Json = json.loads((work / _MANIFEST).read_bytes())
        version = manifest["format"]
    except (OSError, ValueError, KeyError, TypeError):
        raise Invalid("This file was not made by `belfry backup`.") from None
    known = MigrationLoader(None, replace_migrations=False).graph.nodes
    if version != FORMAT or any(tuple(migration) not in known for migration in manifest["migrations"]):
        raise Invalid("This backup is from a newer Belfry. Upgrade, then restore it.")
    if manifest["database"] != connection.vendor:
        raise Invalid(
            "This backup is of PostgreSQL. Set DATABASE_URL and REDIS_URL to restore it."
            if settings.BELFRY_EMBEDDED
            else "This backup is of the embedded mode. Restore it without DATABASE_URL and REDIS_URL, "
            "then use `belfry move_to_postgresql`."
        )
    return manifest


def _install_embedded(work: Path, data: Path) -> None:
    # The new epoch goes in before the file is in place, so no crash can leave it with the old one.
    with folder.open_database(work / _DATABASE) as database:
        database.execute("INSERT OR REPLACE INTO realtime_epoch (id, value) VALUES (1, ?)", [new_epoch()])
    connection.close()
    for leftover in ("-wal", "-shm"):
        (data / f"{folder.DATABASE}{leftover}").unlink(missing_ok=True)
    if (work / folder.SECRET).exists():
        (work / folder.SECRET).replace(data / folder.SECRET)
        disk.sync(data / folder.SECRET)
    disk.sync(work / _DATABASE)
    (work / _DATABASE).replace(data / folder.DATABASE)
    disk.sync(data / folder.DATABASE)
