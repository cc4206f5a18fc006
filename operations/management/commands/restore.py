from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from operations.backup import archive, revocations, stored_files
from operations.backup.command import UnmigratedCommand
from operations.backup.since import Since


class Command(UnmigratedCommand):
    help = "Restores a backup into a new data folder or an empty PostgreSQL database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="What `backup` wrote.")
        parser.add_argument(
            "--from",
            dest="old_place",
            type=Path,
            metavar="FOLDER",
            help="The old data folder, whose record says what has been erased or revoked since the backup.",
        )
        parser.add_argument(
            "--record-is-gone",
            action="store_true",
            help="Restore without that record. Erased users and revoked keys may come back.",
        )

    def handle(self, *, file: Path, old_place: Path | None, record_is_gone: bool, **options: Any) -> None:
        if old_place and not old_place.is_dir():
            raise CommandError(f"There is no folder {old_place}.")
        manifest = archive.restore(file, old_place=old_place, needs_record=not record_is_gone)
        try:
            since = Since(old_place)
            since.repeat()
        except BaseException:
            self.stderr.write("The database is restored. Run `belfry repeat_erasures` before you start it.")
            raise
        for site in archive.sites_of(manifest):
            revocations.mark(site)
        self.stdout.write(
            f"Restored the backup of {manifest['created_at']}. Clients will reload their rooms."
        )
        self.stdout.write(f"Users erased again: {len(since.erased.user_ids):,}.")
        self.stdout.write(f"Revocations repeated: {len(since.revoked):,}.")
        if record_is_gone:
            self.stdout.write("Repeat any other erasure or revocation since then before you let users in.")
        for part in manifest["left_out"]:
            self.stdout.write(f"Left out, since Belfry does not need it: {part}")
        if (files := stored_files.compare()).missing:
            self.stderr.write(f"{files} {stored_files.ADVICE}")
        if revocations.fingerprint(archive.restored_secret()) != manifest["secret"]:
            self.stderr.write("BELFRY_SECRET_KEY is not the backup's. Set it to that, or all logins end.")
