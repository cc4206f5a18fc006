from typing import Any

from operations.imports.command import ImportCommand
from operations.imports.formats.source import Source
from operations.imports.importers.base import Run
from operations.imports.importers.messages import MessageImporter


class Command(ImportCommand):
    help = "Imports chat history: chat, sender, content, created_at, and optionally id, members, title."
    has_times = True
    batch_size = 500  # Each row may start a chat.

    def importer_for(self, run: Run, source: Source, options: dict[str, Any]) -> MessageImporter:
        return MessageImporter(run)
