from typing import Any

from django.core.management import CommandError, CommandParser

from core import commands
from operations.imports import counters


class Command(commands.Command):
    help = "Repairs users' unread counts and rooms' member counts. Belfry may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--dry-run", action="store_true", help="Only list wrong counts, and exit 1 if any."
        )

    def handle(self, *, dry_run: bool, **options: Any) -> None:
        wrong = 0
        for what, stored, actual in counters.recount(repair=not dry_run):
            wrong += 1
            self.stdout.write(f"{what}: {stored} should be {actual}")
        if wrong and dry_run:
            raise CommandError(f"Wrong counts: {wrong:,}. Run it without --dry-run to repair them.")
        self.stdout.write(f"Repaired counts: {wrong:,}." if wrong else "Every count is right.")
