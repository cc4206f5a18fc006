"""Remakes docs/openapi.yaml, docs/settings.md and the clients' methods from the code."""

import argparse
import difflib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from itertools import groupby
from pathlib import Path
from typing import Any

from scripts.environment import ROOT, say

# Settings only read these. Nothing connects.
PRODUCTION = {
    "DATABASE_URL": "postgres://localhost/belfry",
    "REDIS_URL": "redis://localhost",
    "BELFRY_SECRET_KEY": "x" * 50,
}
PRINT_DECLARATIONS = """
import json, sys
import config.settings
from config.env import declared
rows = [vars(setting) | {"area": sys.modules[setting.module].__doc__} for setting in declared.values()]
print(json.dumps(rows, default=str))
"""
SETTINGS_INTRODUCTION = """# Settings

<!-- Made by scripts/generate from config/settings/. Change them there. -->

Every setting is an environment variable, and an empty one counts as unset. Times are in seconds, lists
have commas between their items, and a flag is `true` or `false`. A bad value stops the start and names
its variable. So does a `BELFRY_` variable that nearly spells a setting, such as one with a letter missing.

With nothing set, Belfry runs embedded. Production needs `DATABASE_URL`, `REDIS_URL` and
`BELFRY_SECRET_KEY`, and `BELFRY_DATA_DIR` or `BELFRY_STORAGE_URL`.
Give all processes of an installation the same settings.
"""
MAIN_SETTINGS_INTRODUCTION = """## The settings that most sites need

Start with these twenty. The later sections have the settings of optional features, and limits and
tuning values that you can leave at their defaults.
"""
MAIN_SETTINGS = (
    "DATABASE_URL",
    "REDIS_URL",
    "BELFRY_SECRET_KEY",
    "BELFRY_DATA_DIR",
    "BELFRY_STORAGE_URL",
    "BELFRY_ALLOWED_HOSTS",
    "BELFRY_PUBLIC_URL",
    "BELFRY_TRUSTED_PROXIES",
    "BELFRY_HTTPS",
    "BELFRY_URL_PREFIX",
    "BELFRY_CORS_ORIGINS",
    "BELFRY_LINK_BASE_URL",
    "BELFRY_INBOX_URL",
    "BELFRY_CHAT_LINK",
    "EMAIL_URL",
    "BELFRY_EMAIL_FROM",
    "BELFRY_OUTBOUND",
    "BELFRY_DIRECTORY",
    "BELFRY_SIGNUP",
    "BELFRY_NOTIFICATION_RETENTION_MONTHS",
)
OWN_SETTINGS_MODULE = """## Django settings that have no variable

To change a Django setting that has no variable, write a settings module of your own.
Put its folder on `PYTHONPATH`, and name it in `BELFRY_SETTINGS_MODULE`. Belfry ignores
`DJANGO_SETTINGS_MODULE`, so that a shell set up for another Django project cannot redirect it.

```python
# my_settings.py, used with BELFRY_SETTINGS_MODULE=my_settings
from config.settings import *

STORAGES = STORAGES | {
    "archive": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": "/mnt/archive"},
    },
}
```
"""


def run(python: Path, arguments: list[str], variables: dict[str, str] | None = None, given: str = "") -> str:
    """Runs Python with the default settings, whatever the caller's shell holds, and returns its output."""
    ours = ("BELFRY_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")
    env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    with tempfile.TemporaryDirectory() as folder:
        env |= {"BELFRY_DATA_DIR": folder, "PYTHONUTF8": "1", **(variables or {})}
        done = subprocess.run(
            [python, *arguments], cwd=ROOT, env=env, input=given.encode(), stdout=subprocess.PIPE
        )
    if done.returncode:
        sys.exit("Nothing was generated, because of the error above.")
    return done.stdout.decode()


def openapi(python: Path) -> str:
    return run(python, ["manage.py", "spectacular", "--validate", "--fail-on-warn"])


def settings(python: Path) -> str:
    embedded, production = (
        {row["name"]: row for row in json.loads(run(python, ["-c", PRINT_DECLARATIONS], variables))}
        for variables in ({}, PRODUCTION)
    )
    rows = embedded | production

    def table(names: Iterable[str]) -> str:
        lines = ["| Variable | Default | Meaning |", "|---|---|---|"]
        for name in names:
            default = shown(rows[name]["default"])
            if (other := shown(embedded.get(name, rows[name])["default"])) != default:
                default = f"{default}; embedded: {other}"
            meaning = rows[name]["doc"].replace("|", "\\|")
            lines.append(f"| `{name}` | {default} | {meaning} |")
        return "\n".join(lines) + "\n"

    others = [name for name in rows if name not in MAIN_SETTINGS]
    others.sort(key=lambda name: rows[name]["module"])
    parts = [SETTINGS_INTRODUCTION, MAIN_SETTINGS_INTRODUCTION, table(MAIN_SETTINGS)]
    for area, names in groupby(others, key=lambda name: rows[name]["area"]):
        parts += [f"## {area.splitlines()[0].rstrip('.')}\n", table(names)]
    return "\n".join([*parts, OWN_SETTINGS_MODULE])


def shown(default: Any) -> str:
    if default in (None, "", [], {}):
        return "unset"
    if isinstance(default, list):
        return f"`{','.join(map(str, default))}`"
    return f"`{default if isinstance(default, str) else json.dumps(default)}`"


def texts(python: Path) -> dict[str, str]:
    """Returns the text of every generated file, by its path."""
    api = openapi(python)
    clients = json.loads(run(python, ["-m", "scripts.clients"], given=api))
    return {"docs/openapi.yaml": api, "docs/settings.md": settings(python), **clients}


def bring_up_to_date(path: Path, text: str, *, check: bool) -> bool:
    """Returns whether the file now holds the text."""
    committed = path.read_text(encoding="utf-8") if path.exists() else ""
    if committed == text:
        return True
    if check:
        changes = difflib.unified_diff(committed.splitlines(), text.splitlines(), lineterm="", n=1)
        say("\n".join([*list(changes)[2:40], f"{path.name} is stale. Run scripts/generate."]))
        return False
    path.write_text(text, encoding="utf-8")
    say(f"Wrote {path.name}.")
    return True


def main(arguments: list[str], find_python: Callable[[], Path]) -> int:
    parser = argparse.ArgumentParser(prog="scripts/generate", description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if a file is stale")
    check, python = parser.parse_args(arguments).check, find_python()
    current = [bring_up_to_date(ROOT / name, text, check=check) for name, text in texts(python).items()]
    return 0 if all(current) else 1
