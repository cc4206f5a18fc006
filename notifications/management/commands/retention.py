from typing import Any

from django.core.management import CommandError, CommandParser

from core import commands
from core.background import schedule
from notifications.retention import archives, expiry, partitions


class Command(commands.Command):
    help = "Archives old notifications, and deletes all else that is past its retention."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="Count what would go, and change nothing.")

    def handle(self, *, dry_run: bool, **options: Any) -> None:
        if not dry_run:
            partitions.make_ahead()
        try:
            counts = expiry.apply(dry_run=dry_run)
        except (archives.ArchiveError, OSError) as error:
            raise CommandError(f"The archive could not be written: {error}") from None
        finally:  # A storage that fails holds up nothing else.
            for purge in () if dry_run else schedule.purges:
                purge()
        for rows, count in counts.items():
            verbs = ("Archived", "Would archive") if rows == "notifications" else ("Deleted", "Would delete")
            self.stdout.write(f"{verbs[dry_run]} {rows}: {count}")
