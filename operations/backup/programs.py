"""Finding PostgreSQL's client programs. A machine may have them in several versions."""

import glob
import os
import re
import shutil
import subprocess
from typing import NamedTuple

from core.errors import Problem

# This is where Debian and Red Hat keep each version.
_FOLDERS = ("/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin")
# PostgreSQL does not promise that a newer pg_dump writes what an older server can read. Up to here it does.
_NEWEST_TRIED = 18


class Program(NamedTuple):
    version: int
    path: str


def dumper_for(server: int) -> Program:
    """Returns the pg_dump of the server's own version if there is one, and otherwise the next newer."""
    found = _installed("pg_dump")
    if usable := [program for program in found if server <= program.version <= max(server, _NEWEST_TRIED)]:
        return min(usable, key=lambda program: program.version)
    versions = " and ".join(sorted({str(program.version) for program in found}))
    raise Problem(
        f"The server is PostgreSQL {server}, and pg_dump is version {versions}, whose backup might not "
        f"restore there. Install the client of version {server}, such as postgresql-client-{server}."
    )


def reader() -> Program:
    """Returns the newest pg_restore, since each reads the files of all before it."""
    return max(_installed("pg_restore"), key=lambda program: program.version)


def _installed(name: str) -> list[Program]:
    """Returns the installed versions of a program. The one on PATH comes first, so it wins among equals."""
    folders = [None, *(folder for pattern in _FOLDERS for folder in glob.glob(pattern))]
    paths = filter(None, (shutil.which(name, path=folder) for folder in folders))
    found = [
        Program(version, path)
        for path in dict.fromkeys(map(os.path.abspath, paths))
        if (version := _major_version(path))
    ]
    if not found:
        raise Problem(f"{name} is not installed. Install PostgreSQL's client, in the server's major version.")
    return found


def _major_version(path: str) -> int | None:
    printed = subprocess.run([path, "--version"], capture_output=True, text=True, check=False).stdout
    return int(found[1]) if (found := re.search(r"\(PostgreSQL\) (\d+)", printed)) else None
