from argparse import ArgumentTypeError
from typing import Any

from django.core.management import CommandParser

from operations.imports.command import ImportCommand
from operations.imports.formats.source import Source
from operations.imports.importers.base import Run
from operations.imports.importers.dumps import DumpImporter, is_dump
from operations.imports.importers.notifications import NotificationImporter


class Command(ImportCommand):
    help = "Imports old notifications, a django-notifications dump or an archive file. Nobody is alerted."
    has_times = True
    batch_size = 5000  # Each batch locks its users and updates their counts, however few rows they have.

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        repeated: dict[str, Any] = {"type": _pair, "action": "append", "default": []}
        parser.add_argument(
            "--map",
            metavar="OLD=NEW",
            help="A verb or type of the file, and Belfry's type for it.",
            **repeated,
        )
        parser.add_argument(
            "--content-type", metavar="NUMBER=MODEL", help="For a dump, such as 4=auth.user.", **repeated
        )

    def importer_for(self, run: Run, source: Source, options: dict[str, Any]) -> NotificationImporter:
        types = dict(options["map"])
        if is_dump(source):
            labels = {number: label.lower() for number, label in options["content_type"]}
            return DumpImporter(run, types=types, content_types=labels)
        return NotificationImporter(run, types=types)


def _pair(text: str) -> tuple[str, str]:
    left, _, right = (part.strip() for part in text.rpartition("="))
    if not (left and right):
        raise ArgumentTypeError("write two values with = between them")
    return left, right
