from typing import Any

from django.core.management import CommandError, CommandParser
from django.db.models import Q

from accounts.auth import keys
from accounts.models import ApiKey, Scope
from core import commands


class Command(commands.Command):
    help = "Creates, lists and revokes API keys."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="Make a key and print it, this once.")
        create.add_argument("name")
        create.add_argument(
            "--scope", action="append", choices=Scope.values, help="Repeat it for several. Default: all."
        )
        actions.add_parser("list", help="Show every key's prefix, name, scopes and state.")
        revoke = actions.add_parser("revoke", help="Stop a key from working.")
        revoke.add_argument("name", help="The key's name, or its prefix as `list` shows it.")

    def handle(self, *, action: str, **options: Any) -> None:
        if action == "create":
            self.stdout.write(keys.create_key(name=options["name"], scopes=options["scope"])[1])
        elif action == "revoke":
            self.revoke(options["name"])
        else:
            for key in ApiKey.objects.order_by("created_at"):
                used = f"last used {key.last_used_at:%Y-%m-%d %H:%M}" if key.last_used_at else "never used"
                scopes = "all" if key.scopes is None else ",".join(key.scopes)
                self.stdout.write(
                    f"{key.prefix}\t{key.name}\t{scopes}\t{'revoked' if key.revoked_at else used}"
                )

    def revoke(self, name: str) -> None:
        found = list(ApiKey.objects.filter(Q(name=name) | Q(prefix=name), revoked_at=None))
        if not found:
            raise CommandError(f"No working key has the name or prefix {name}. See `apikey list`.")
        if len(found) > 1:
            raise CommandError(f"{len(found)} keys are named {name}. Give a prefix from `apikey list`.")
        keys.revoke_key(key=found[0])
        self.stdout.write(f"Revoked {found[0]}.")
