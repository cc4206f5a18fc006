from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from operations.backup import folder
from operations.backup.command import UnmigratedCommand
from operations.backup.move import move_to_postgresql


class Command(UnmigratedCommand):
    help = "Copies a stopped embedded site into the new PostgreSQL database that DATABASE_URL names."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--from",
            dest="source",
            type=Path,
            metavar="FOLDER",
            help="Its data folder. Default: BELFRY_DATA_DIR.",
        )

    def handle(self, *, source: Path | None, **options: Any) -> None:
        source = source or settings.BELFRY_DATA_DIR
        total = 0
        for table, rows in move_to_postgresql(source):
            total += rows
            if rows:
                self.stdout.write(f"{table}: {rows:,}")
        self.stdout.write(f"Moved {total:,} rows. The embedded database in {source} is unchanged.")
        secret = source / folder.SECRET
        if secret.is_file() and secret.read_text().strip() != settings.SECRET_KEY:
            self.stderr.write(
                "If the embedded site used its generated secret, set BELFRY_SECRET_KEY "
                f"to the text of {secret}. Otherwise all logins end."
            )
