import json
import logging
import shlex
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from filelock import FileLock

from accounts.models import User
from community.demo import cast, chats, story
from community.models import Post
from core.commands import Command as BaseCommand
from core.db.transactions import atomic
from notifications.services import notify
from notifications.tasks import drain

_WELCOME = "Welcome to Belfry's demo. Everyone here is made up, so try anything."


class Command(BaseCommand):
    help = "Adds a small community of made-up people, and prints how to log in. Safe to repeat."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--url", default="http://127.0.0.1:8000", help="The site's address, to print.")
        parser.add_argument("--force", action="store_true", help="Run in production mode too.")

    def execute(self, *args: Any, **options: Any) -> Any:
        if not settings.BELFRY_EMBEDDED and not options["force"]:
            raise CommandError(
                "The demo adds made-up people, an admin and an API key, so it refuses production mode. "
                "If this database is only for trying Belfry, run `belfry demo --force`."
            )
        return super().execute(*args, **options)

    def handle(self, *, url: str, **options: Any) -> None:
        settings.BELFRY_DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(settings.BELFRY_DATA_DIR / "demo.lock"):
            people, seeded = _seed()
            logins, key = cast.credentials(people)
        if seeded:
            _deliver_quietly()
            story.date_notifications(people)
        self.stdout.write(_instructions(url.rstrip("/"), logins, key))
        self.stdout.flush()


@atomic
def _seed() -> tuple[dict[str, User], bool]:
    """Adds the demo's data, and returns its people and whether it wrote anything.

    An interrupted run leaves nothing half done.
    """
    people, created = cast.gather()
    first_time = len(created) == len(people)
    untold = settings.BELFRY_COMMUNITY and not Post.objects.filter(author__in=people.values()).exists()
    if first_time:
        notify(type="system", message=_WELCOME, recipients=[user.id for user in people.values()])
        story.happened(None, minutes_ago=6 * 24 * 60)
        chats.talk(people)
    if untold:
        story.tell(people)
    return people, first_time or untold


def _deliver_quietly() -> None:
    """Delivers the sends, so that the first page already has its notifications.

    It logs nothing, since a line about each send would hide the logins.
    """
    logging.disable(logging.INFO)
    try:
        drain()
    finally:
        logging.disable(logging.NOTSET)


def _instructions(url: str, logins: list[cast.Login], key: str) -> str:
    first, second, admin = (
        f"{user.username} / {password or f'(changed: delete {cast.secrets_file()} for a new one)'}"
        for user, password in logins
    )
    reader = logins[0].user
    # The same message again within minutes would be a duplicate, so the shell gives each its own key.
    send = {"type": "system", "message": "Hello from curl", "recipients": [reader.id], "dedupe_key": "NOW"}
    body = shlex.quote(json.dumps(send)).replace("NOW", "'\"$(date +%s%N)\"'")
    headers = f"-H 'Authorization: Bearer {key}' -H 'Content-Type: application/json'"
    return f"""
Belfry's demo. Its people, and all that they wrote, are made up.

  Address:       {url}/
  Login:         {first}
  Second login:  {second}  (for a private window)
  Admin login:   {admin}  (at {url}/admin/)
  API key:       {key}

Log in as {reader.username}, then paste this to see a notification arrive:

curl {shlex.quote(f"{url}/api/v1/notifications")} {headers} -d {body}

"""
