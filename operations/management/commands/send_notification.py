import time
from typing import Any
from uuid import UUID

from django.core.management import CommandError, CommandParser

from core import commands
from core.text import jsontext
from core.text.jsontext import Json
from notifications import catalog, selectors, services
from notifications.models import SendStatus

_POLL_SECONDS = 0.2


class Command(commands.Command):
    help = "Sends a notification, as POST /notifications does, and prints the send's id."

    def add_arguments(self, parser: CommandParser) -> None:
        audience = parser.add_mutually_exclusive_group(required=True)
        audience.add_argument("--to", dest="recipients", action="extend", nargs="+", metavar="USER_ID")
        audience.add_argument("--room", help="Its members, such as those of group:7.")
        audience.add_argument("--everyone", action="store_true")
        add = parser.add_argument
        add("--type", default=catalog.SYSTEM, help="Default: system, which needs a message.")
        add("--message")
        add("--actor", metavar="USER_ID")
        add("--entity", metavar="TYPE:ID")
        add("--title", help="The entity's.")
        add("--url", help="The entity's.")
        add("--data", metavar="JSON")
        add("--urgent", action="store_true", help="Lets it through quiet hours and a pause.")
        add("--outlives-access", action="store_true", help="Those who leave a private --room keep it.")
        add("--send-at", metavar="TIME", help="In ISO 8601.")
        add("--dedupe-key")
        outcome = parser.add_mutually_exclusive_group()
        outcome.add_argument(
            "--dry-run", action="store_true", help="Print who would get it, and send nothing."
        )
        outcome.add_argument(
            "--wait", type=float, metavar="SECONDS", help="Print its totals when it is done."
        )

    def handle(self, *, dry_run: bool, wait: float | None, **options: Any) -> None:
        fields = _send_from(options)
        if dry_run:
            self.stdout.write(jsontext.dumps(services.dry_run(**fields)).decode())
        elif wait is None:
            self.stdout.write(str(services.notify(**fields)))
        else:
            self._await(services.notify(**fields), time.monotonic() + wait)

    def _await(self, send_id: UUID, deadline: float) -> None:
        while not (send := selectors.send_by_id(send_id)).finished_at and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        self.stdout.write(jsontext.dumps(selectors.describe_send(send)).decode())
        if not send.finished_at:
            raise CommandError("The send is stored and not done yet. A running Belfry will deliver it.")
        if send.status != SendStatus.DONE:
            raise CommandError(f"The send has the status {send.status}: {send.reason}")


def _send_from(options: Json) -> Json:
    same = ("recipients", "room", "everyone", "type", "message", "actor", "urgent", "send_at", "dedupe_key")
    fields = {name: options[name] for name in (*same, "outlives_access")}
    if options["data"]:
        fields["data"] = jsontext.loads(options["data"])
    if options["entity"] or options["title"] or options["url"]:
        kind, _, entity_id = (options["entity"] or "").partition(":")
        if not (kind and entity_id):
            raise CommandError("Name the entity as --entity TYPE:ID, such as post:42.")
        fields["entity"] = {"type": kind, "id": entity_id, "title": options["title"], "url": options["url"]}
    return fields
