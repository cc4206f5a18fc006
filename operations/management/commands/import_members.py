from typing import Any

from django.core.management import CommandParser

from operations.imports.command import ImportCommand
from operations.imports.formats.source import Source
from operations.imports.importers.base import Run
from operations.imports.importers.members import MemberImporter
from realtime.models import Visibility


class Command(ImportCommand):
    help = "Adds users to rooms from a file: room, user."
    batch_size = 500  # Each row may define a room.

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--visibility",
            choices=Visibility.values,
            default=Visibility.MEMBERS.value,
            help="For rooms without a definition of their own, whatever their kind. Default: members.",
        )

    def importer_for(self, run: Run, source: Source, options: dict[str, Any]) -> MemberImporter:
        return MemberImporter(run, visibility=options["visibility"])
