from operations.imports.command import ImportCommand
from operations.imports.importers.messages import MessageImporter


class Command(ImportCommand):
    help = "Imports chat history: chat, sender, content, created_at, and optionally id, members, title."
    has_times = True
    batch_size = 500  # Each row may start a chat.
    importer_class = MessageImporter
