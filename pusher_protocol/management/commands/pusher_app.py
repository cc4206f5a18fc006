from argparse import SUPPRESS, BooleanOptionalAction
from typing import Any

import orjson
from django.core.management import CommandParser

from core import commands
from core.text.jsontext import Json
from pusher_protocol.api.serializers import PusherAppSerializer, PusherAppWithSecretSerializer
from pusher_protocol.models import App
from pusher_protocol.services import apps


class Command(commands.Command):
    help = "Creates, lists, changes and deletes the apps that Pusher's libraries connect to."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser(
            "create", argument_default=SUPPRESS, help="Make an app and print it as JSON, with its secret."
        )
        create.add_argument("name")
        create.add_argument("--id", help="An existing app's id to keep, in digits. Default: a new one.")
        actions.add_parser("list", help="Show every app's id, name and key.")
        change = actions.add_parser(
            "change", argument_default=SUPPRESS, help="Change what is given of an app."
        )
        change.add_argument("id")
        change.add_argument("--name")
        for action in (create, change):
            action.add_argument("--key", help="The key with which clients connect. A new app gets one.")
            action.add_argument(
                "--secret", help="The secret with which your backend signs. A new app gets one."
            )
            action.add_argument(
                "--client-events", action=BooleanOptionalAction, help="A new app has them off."
            )
            action.add_argument(
                "--history", type=int, help="Seconds in which to recover events. A new app has 600."
            )
            action.add_argument(
                "--origins", nargs="*", help="Those whose pages may connect. With none, all may."
            )
            action.add_argument("--webhook-url", help="Where its webhooks go. Give '' for nowhere.")
            action.add_argument("--max-event-bytes", type=int, help="Up to 102400. A new app has 10240.")
        actions.add_parser("delete", help="Delete an app, and close its sockets.").add_argument("id")

    def handle(self, *, action: str, **options: Any) -> None:
        given = {name: value for name, value in options.items() if name in PusherAppSerializer().fields}
        if action == "create":
            app = apps.create_app(**PusherAppSerializer.parse(given))
            self.show(PusherAppWithSecretSerializer.describe(app))
        elif action == "change":
            app_id = given.pop("id")
            app = apps.change_app(app_id=app_id, fields=PusherAppSerializer.parse(given, partial=True))
            self.show(PusherAppSerializer.describe(app))
        elif action == "delete":
            apps.delete_app(app_id=given["id"])
            self.stdout.write(f"Deleted the app {given['id']}.")
        else:
            for app in App.objects.order_by("created_at"):
                self.stdout.write(f"{app.id}\t{app.name}\t{app.key}")

    def show(self, app: Json) -> None:
        self.stdout.write(orjson.dumps(app, option=orjson.OPT_INDENT_2).decode())
