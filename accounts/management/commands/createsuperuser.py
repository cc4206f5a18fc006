import os
from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from core import commands


class Command(commands.Command, createsuperuser.Command):
    """Django's, but it also works as the first command of an embedded site, and the email is optional."""

    help = "Creates a staff account that may do everything in the admin."

    def handle(self, *args: Any, **options: Any) -> Any:
        if not options["interactive"]:
            options["email"] = options["email"] or os.environ.get("DJANGO_SUPERUSER_EMAIL", "")
        return super().handle(*args, **options)
