from typing import Any

from django.core.management import CommandError, CommandParser

from core import commands
from notifications.retention import archives, expiry, partitions


class Command(commands.Command):
    help = "Archives old notifications, and deletes old events, deliveries, sends and idempotency keys."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="Count what would go, and change nothing.")

    def handle(self, *, dry_run: bool, **options: Any) -> None:
        if not dry_run:
            partitions.make_ahead()
        try:
            counts = expiry.apply(dry_run=dry_run)
        except (archives.ArchiveError, OSError) as error:
            raise CommandError(f"The archive could not be written: {error}") from None
        for rows, count in counts.items():
            verbs = ("Archived", "Would archive") if rows == "notifications" else ("Deleted", "Would delete")
            self.stdout.write(f"{verbs[dry_run]} {rows}: {count}")
