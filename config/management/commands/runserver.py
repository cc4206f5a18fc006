from typing import Any

from daphne.management.commands import runserver

from config.management import address
from config.runtime import web_process
from realtime.servers.daphne import Server


class Command(runserver.Command):
    help = "Starts Daphne for development, and restarts it when the code changes."
    server_cls = Server

    def check_migrations(self) -> None:
        web_process.prepare()
        address.use_for_links(address.url_of(self.addr, int(self.port)))
        super().check_migrations()

    def log_action(self, protocol: str, action: str, details: dict[str, Any]) -> None:
        """Logs a request without its query string, which may hold what a user searched for."""
        super().log_action(protocol, action, details | {"path": str(details["path"]).partition("?")[0]})
