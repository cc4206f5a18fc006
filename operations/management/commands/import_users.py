from typing import Any

from operations.imports.command import ImportCommand
from operations.imports.formats.source import Source
from operations.imports.importers.base import Run
from operations.imports.importers.users import UserImporter


class Command(ImportCommand):
    help = "Creates or updates users from a file: id, and any of the fields of PUT /users."

    def importer_for(self, run: Run, source: Source, options: dict[str, Any]) -> UserImporter:
        return UserImporter(run)
