from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from core import commands
from operations.backup import erasures, revocations
from operations.backup.since import Since


class Command(commands.Command):
    help = "Repeats the erasures and revocations that a restore has undone."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--from",
            dest="source",
            type=Path,
            metavar="FOLDER",
            help="The old data folder, or a copy of its `files`. The present files are read as well.",
        )
        parser.add_argument("--dry-run", action="store_true", help="List the users, and change nothing.")

    def handle(self, *, source: Path | None, dry_run: bool, **options: Any) -> None:
        try:
            if source and not (
                erasures.copy_in(source) or revocations.storage_in(source).exists(revocations.FOLDER)
            ):
                raise CommandError(f"There is no record of erasures in {source}, nor one of revocations.")
            since = Since(source)
        except OSError as error:
            raise CommandError(f"The record cannot be read: {error}") from None
        user_ids = since.erased.user_ids
        if dry_run:
            for user_id in user_ids:
                self.stdout.write(user_id)
        else:
            since.repeat()
        done = "To erase again" if dry_run else "Erased again"
        self.stdout.write(f"Erasures on record: {len(since.recorded_erasures):,}. {done}: {len(user_ids):,}.")
        if since.revoked:
            done = "to repeat" if dry_run else "repeated"
            self.stdout.write(f"Revocations {done}: {len(since.revoked):,}.")
