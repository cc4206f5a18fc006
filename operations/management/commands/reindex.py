from typing import Any

from accounts.people.search import fold_names_again
from chat.services.indexing import index_again
from core import commands


class Command(commands.Command):
    help = "Indexes all users and messages again, for search and mentions. Belfry may be running."

    def handle(self, **options: Any) -> None:
        self.stdout.write(f"Indexed {fold_names_again():,} users and {index_again():,} messages.")
