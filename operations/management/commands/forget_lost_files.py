from typing import Any

from django.core.management import CommandError, CommandParser

from operations.backup import stored_files
from operations.backup.command import UnmigratedCommand


class Command(UnmigratedCommand):
    help = "Accepts that missing attachments are gone for good, so that `backup` and `doctor` pass again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="List the files, and change nothing.")
        parser.add_argument("--all", dest="even_all", action="store_true", help="Even if no file is left.")

    def handle(self, *, dry_run: bool, even_all: bool, **options: Any) -> None:
        files = stored_files.compare()
        if dry_run:
            self.stdout.write("\n".join([*files.missing, str(files)]))
            return
        if files.missing and len(files.missing) == files.named and not even_all:
            raise CommandError(f"{files} That looks like the wrong place. If it is the right one, add --all.")
        stored_files.forget(files.missing)
        self.stdout.write(f"Files forgotten: {len(files.missing):,}.")
