"""PostgreSQL's own programs, pointed at the configured database."""

import os
import shutil
import subprocess
from pathlib import Path

from django.db import connection
from psycopg.conninfo import make_conninfo
from psycopg.pq import Conninfo

from core.errors import Problem


def dump(target: Path) -> None:
    _run("pg_dump", "--format=custom", "--compress=0", f"--file={target}")


def restore(source: Path) -> None:
    _run("pg_restore", "--single-transaction", "--no-owner", "--no-privileges", "--no-comments", str(source))


def _run(name: str, *arguments: str) -> None:
    program = shutil.which(name)
    if program is None:
        raise Problem(f"{name} is not installed. Install PostgreSQL's client, in the server's major version.")
    understood = {option.keyword.decode() for option in Conninfo.get_defaults()}
    options = {key: value for key, value in connection.get_connection_params().items() if key in understood}
    options.pop("client_encoding", None)
    # Anyone on the machine can read a command line.
    password = {"PGPASSWORD": options.pop("password")} if "password" in options else {}
    command = [program, "--no-password", f"--dbname={make_conninfo(**options)}", *arguments]
    done = subprocess.run(command, env=os.environ | password, capture_output=True, text=True, check=False)
    if done.returncode:
        raise Problem(f"{name} failed: {done.stderr.strip()}")
