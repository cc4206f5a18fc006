"""Dumping and restoring the configured PostgreSQL database."""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import psycopg
from django.db import connection
from psycopg.conninfo import make_conninfo
from psycopg.pq import Conninfo

from core.db import sql
from core.errors import Problem
from operations.backup import programs, script

_AS_SQL = ("--file=-", "--no-owner", "--no-privileges", "--no-comments", "--no-tablespaces")


def has_tables() -> bool:
    """Returns whether the database has tables.

    Those of extensions do not count, since a managed host's new database may come with some.
    """
    return bool(
        sql.fetch(
            """SELECT 1 FROM pg_class AS class
               WHERE relkind IN ('r', 'p') AND pg_table_is_visible(oid)
                 AND relnamespace <> 'pg_catalog'::regnamespace
                 AND NOT EXISTS (SELECT 1 FROM pg_depend
                                 WHERE classid = 'pg_class'::regclass AND objid = class.oid AND deptype = 'e')
               LIMIT 1"""
        )
    )


def dump(target: Path) -> int:
    """Returns the version of pg_dump that made the file. An older pg_restore may not read it."""
    if sql.is_behind_pooler():
        raise Problem(
            "DATABASE_URL leads to a pooler, where pg_dump would leave settings that break other clients. "
            "For this command, name PostgreSQL itself. If the pooler is in session mode, set "
            "BELFRY_DATABASE_POOLING=session instead."
        )
    [(server,)] = sql.fetch("SELECT current_setting('server_version_num')::int / 10000")
    dumper, options = programs.dumper_for(server), _options()
    # Anyone on the machine can read a command line.
    password = {"PGPASSWORD": options.pop("password")} if "password" in options else {}
    database = ("--no-password", f"--dbname={make_conninfo(**options)}")
    _run(dumper, *database, "--format=custom", "--compress=0", f"--file={target}", env=password)
    _run(programs.reader(), "--list", str(target), env={})
    return dumper.version


def restore(source: Path, *, dumped_by: int) -> list[str]:
    """Restores the dump in one transaction. Returns what was left out, none of which is Belfry's."""
    reader = programs.reader()
    with (
        psycopg.connect(make_conninfo(**_options()), autocommit=True, prepare_threshold=None) as database,
        database.transaction(),
        tempfile.TemporaryFile() as errors,
        subprocess.Popen([reader.path, *_AS_SQL, source], stdout=subprocess.PIPE, stderr=errors) as printing,
    ):
        assert printing.stdout is not None
        left_out = script.run(printing.stdout, database)
        if printing.wait():
            errors.seek(0)
            advice = f" Install PostgreSQL's client {dumped_by} or newer." * (reader.version < dumped_by)
            raise Problem(f"pg_restore failed: {errors.read().decode(errors='replace').strip()}{advice}")
        # Otherwise a pooler would pass the dump's settings on to its next client.
        database.execute("RESET ALL")
    return left_out


def _options() -> dict[str, Any]:
    understood = {option.keyword.decode() for option in Conninfo.get_defaults()} - {"client_encoding"}
    return {key: value for key, value in connection.get_connection_params().items() if key in understood}


def _run(program: programs.Program, *arguments: str, env: dict[str, str]) -> None:
    command = [program.path, *arguments]
    done = subprocess.run(command, env=os.environ | env, capture_output=True, text=True, check=False)
    if done.returncode:
        raise Problem(f"{Path(program.path).name} failed: {done.stderr.strip()}")
