"""Runs a development tool that starts servers of its own."""

import os
from collections.abc import Sequence

from scripts import environment


def run_module(module: str, arguments: Sequence[str]) -> None:
    python = str(environment.prepare("dev"))
    os.chdir(environment.ROOT)
    # The caller's own database and Redis must never be the ones that are loaded, or killed.
    variables = {
        name: value for name, value in os.environ.items() if name not in {"DATABASE_URL", "REDIS_URL"}
    }
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # Each server would compile the project again.
    os.execve(python, [python, "-m", module, *arguments], variables)
