"""Runs the SQL that pg_restore prints, one object at a time.

pg_restore could run it itself, but only all or nothing. A dump also holds what a host or an operator added,
such as extensions that only a superuser may create, and settings that an older server does not know.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import psycopg
from django.apps import apps

_HEADING = re.compile(rb"-- (?:Data for )?Name: (.*); Type: ([A-Z ]+); Schema: .*\n")
_COPY = re.compile(rb"COPY .* FROM stdin;\n")
_END_OF_COPY = b"\\.\n"
_FOR_PSQL = (b"\\restrict ", b"\\unrestrict ")
_COPY_BYTES = 2**17
# Objects of these kinds are named after their table. An index or a trigger may be an operator's.
_PARTS_OF_A_TABLE = re.compile(r"TABLE.*|SEQUENCE.*|.*CONSTRAINT|DEFAULT")
# These SQLSTATEs mean: not allowed, there already, in need of something missing, or an extension not
# installed.
_CANNOT_BE_HERE = ("42", "3F", "0A", "55000", "58P01")


class Entry(NamedTuple):
    kind: str
    name: str


def run(lines: Iterator[bytes], connection: psycopg.Connection) -> list[str]:
    """Runs the script inside the caller's transaction. Returns what was left out, each with the reason."""
    ours = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    left_out = []
    for entry, statements, rows in _parts(lines):
        if entry and _PARTS_OF_A_TABLE.fullmatch(entry.kind) and entry.name.startswith(ours):
            _execute(connection, statements, rows)
            continue
        try:
            with connection.transaction():
                _execute(connection, statements, rows)
        except psycopg.Error as error:
            if not (error.sqlstate or "").startswith(_CANNOT_BE_HERE):
                raise
            # The first is a setting of a newer PostgreSQL. The second is there, which is all that is needed.
            if entry and not isinstance(error, psycopg.errors.DuplicateSchema):
                left_out.append(f"{entry.kind.lower()} {entry.name}: {error.diag.message_primary}")
    return left_out


def _parts(lines: Iterator[bytes]) -> Iterator[tuple[Entry | None, bytes, Iterator[bytes] | None]]:
    """Yields the script's parts.

    The settings at the top come one by one, with no entry. A COPY comes with its rows.
    """
    entry, statements = None, bytearray()
    for line in lines:
        if heading := _HEADING.fullmatch(line):
            yield entry, bytes(statements), None
            entry, statements = Entry(heading[2].decode(), heading[1].decode(errors="replace")), bytearray()
        elif line.startswith(_FOR_PSQL):
            continue
        elif entry is None:
            if line.strip() and not line.startswith(b"--"):
                yield None, line, None
        elif entry.kind == "TABLE DATA" and _COPY.fullmatch(line):
            rows = _rows(lines)
            yield entry, line, rows
            for _ in rows:  # These are the rows of a table that was left out.
                pass
        else:
            statements += line
    yield entry, bytes(statements), None


def _rows(lines: Iterator[bytes]) -> Iterator[bytes]:
    chunk = bytearray()
    for line in lines:
        if line == _END_OF_COPY:
            break
        chunk += line
        if len(chunk) >= _COPY_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


def _execute(connection: psycopg.Connection, statements: bytes, rows: Iterator[bytes] | None) -> None:
    if rows is None:
        connection.execute(statements)
        return
    with connection.cursor() as cursor, cursor.copy(statements) as copy:
        for chunk in rows:
            copy.write(chunk)
