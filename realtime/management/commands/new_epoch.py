from typing import Any

from core import commands
from realtime.events import epoch


class Command(commands.Command):
    help = "Makes every client drop its cursors and reload. Run it after restoring a backup."

    def handle(self, **options: Any) -> None:
        self.stdout.write(f"The epoch is now {epoch.renew()}.")
