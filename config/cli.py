"""The `belfry` command, and `manage.py`."""

import atexit
import gc
import importlib
import os
import sys

from config.env import BadSettingError
from config.management.help import CommandLine

_DEMO = {"BELFRY_SIGNUP": "true", "BELFRY_COMMUNITY": "true", "EMAIL_URL": "filemail://"}


def main() -> None:
    # Loading Django, like a chunk of a fan-out, makes many objects that live on. So collect less often
    # than Python would, and not at all on the way out.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    # The variable is overwritten, so that a shell set up for the adopter's own Django project cannot redirect
    # us.
    os.environ["DJANGO_SETTINGS_MODULE"] = os.environ.get("BELFRY_SETTINGS_MODULE") or "config.settings"
    _open_the_demo(sys.argv[1:])
    try:
        importlib.import_module(os.environ["DJANGO_SETTINGS_MODULE"])
    except BadSettingError as error:
        sys.exit(f"Belfry cannot start. {error}")
    CommandLine(sys.argv).execute()


def _open_the_demo(arguments: list[str]) -> None:
    """Settings are read before a command's options, so what the demo turns on is set here."""
    if arguments[:1] == ["demo"] or (arguments[:1] == ["serve"] and "--demo" in arguments):
        for name, value in _DEMO.items():
            os.environ[name] = os.environ.get(name, "").strip() or value
