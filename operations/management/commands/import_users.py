from operations.imports.command import ImportCommand
from operations.imports.importers.users import UserImporter


class Command(ImportCommand):
    help = "Creates or updates users from a file: id, and any of the fields of PUT /users."
    importer_class = UserImporter
