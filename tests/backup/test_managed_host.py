"""A PostgreSQL that someone else runs: no superuser, the host's extensions, and another version's client."""

import os
import secrets
import shlex
from urllib.parse import urlsplit

import pytest

from core.errors import Problem
from operations.backup import programs
from tests.harness import Site, require_program
from tests.harness.machine import unique
from tests.harness.postgres import database_name, query

pytestmark = pytest.mark.production

ADDED_BY_OTHERS = """
    CREATE SCHEMA host;
    CREATE EXTENSION pg_stat_statements SCHEMA host;
    CREATE VIEW slow_queries AS SELECT query FROM host.pg_stat_statements;
    CREATE FUNCTION host.watch() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN END';
    CREATE EVENT TRIGGER watch ON sql_drop EXECUTE FUNCTION host.watch();
    CREATE EXTENSION pg_trgm;
    CREATE INDEX by_name ON accounts_user USING gin (username gin_trgm_ops);
    CREATE TABLE notes (line text);
    INSERT INTO notes VALUES ('-- Name: x; Type: TABLE; Schema: public; Owner: -'), ('\\.');
"""
# What PostGIS does with its table of coordinate systems.
IN_A_NEW_DATABASE = """
    CREATE EXTENSION citext;
    CREATE TABLE reference (id int);
    ALTER EXTENSION citext ADD TABLE reference;
"""
# PostgreSQL moves the casts and brackets of an IN list when it reads its own dump.
SHAPE = """SELECT CASE WHEN indexdef NOT LIKE '% ANY %' THEN indexdef
           ELSE regexp_replace(indexdef, '[()]|::(text|character varying)([[][]])?', '', 'g') END
           FROM pg_indexes WHERE schemaname = 'public'
           UNION ALL SELECT conname FROM pg_constraint WHERE connamespace = 'public'::regnamespace
           UNION ALL SELECT line FROM notes UNION ALL SELECT username FROM accounts_user ORDER BY 1"""


def write_program(folder, name, version, body=""):
    folder.mkdir(exist_ok=True)
    answer = f'[ "$1" = --version ] && echo "{name} (PostgreSQL) {version}.1" && exit'
    (folder / name).write_text(f"#!/bin/sh\n{answer}\n{body}\n")
    (folder / name).chmod(0o755)


@pytest.fixture(scope="module")
def backed_up(tmp_path_factory):
    require_program("pg_dump")
    path = tmp_path_factory.mktemp("backup") / "belfry.tar.gz"
    with Site(web=0, workers=0) as site:
        site.manage("import_users", "-", input="id,username\n7,Zoë\n")
        query(site.database_url, ADDED_BY_OTHERS)
        site.manage("backup", path)
        return path, query(site.database_url, SHAPE)


@pytest.fixture
def managed(new_place):
    """A new place whose database belongs to an ordinary user."""
    site = new_place()
    url, role, password = site.env["DATABASE_URL"], unique("ordinary"), secrets.token_hex(8)
    query(url, f"CREATE ROLE {role} LOGIN PASSWORD '{password}'")
    query(url, f"ALTER DATABASE {database_name(url)} OWNER TO {role}; {IN_A_NEW_DATABASE}")
    parts = urlsplit(url)
    site.env["DATABASE_URL"] = parts._replace(
        netloc=f"{role}:{password}@{parts.hostname}:{parts.port}"
    ).geturl()
    yield site
    query(url, f"REASSIGN OWNED BY {role} TO CURRENT_USER; DROP ROLE {role}")


def test_ordinary_user_restores_with_a_newer_client_and_hears_what_was_left_out(backed_up, managed, tmp_path):
    path, shape = backed_up
    # From version 17, pg_restore starts with a setting that older servers do not know.
    real = shlex.quote(programs.reader().path)
    write_program(tmp_path / "bin", "pg_restore", 99, f'echo "SET later_timeout = 0;"; exec {real} "$@"')
    managed.env["PATH"] = f"{tmp_path / 'bin'}{os.pathsep}{managed.env['PATH']}"

    printed = managed.manage("restore", path, "--record-is-gone").stdout

    left_out = [line.split(": ")[1] for line in printed.splitlines() if line.startswith("Left out")]
    assert left_out == ["extension pg_stat_statements", "view slow_queries", "event trigger watch"]
    assert query(managed.env["DATABASE_URL"], SHAPE) == shape


@pytest.mark.parametrize(
    "fault",
    ['"$@" | head -n 900; exit 1', '"$@" | sed "s/^CREATE TABLE public.chat_chat /CREATE TABLE gone.x /"'],
)
def test_restore_that_fails_leaves_nothing(backed_up, new_place, tmp_path, fault):
    write_program(tmp_path / "bin", "pg_restore", 99, f"{shlex.quote(programs.reader().path)} {fault}")
    site = new_place(PATH=f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")

    assert " failed: " in site.manage("restore", backed_up[0], "--record-is-gone", check=False).stderr

    assert query(site.env["DATABASE_URL"], "SELECT * FROM pg_tables WHERE schemaname = 'public'") == []


@pytest.mark.parametrize(
    ("installed", "server", "chosen"),
    [([17, 15, 16], 15, 15), ([18, 14, 17], 15, 17), ([99], 99, 99), ([14], 15, None), ([99], 15, None)],
)
def test_backup_takes_the_nearest_client_that_suits_the_server(
    tmp_path, monkeypatch, installed, server, chosen
):
    for version in installed:
        write_program(tmp_path / str(version), "pg_dump", version)
    monkeypatch.setenv("PATH", str(tmp_path / str(installed[0])))
    monkeypatch.setattr(programs, "_FOLDERS", [f"{tmp_path}/*"])

    if chosen:
        assert programs.dumper_for(server) == (chosen, str(tmp_path / str(chosen) / "pg_dump"))
    else:
        with pytest.raises(Problem, match=f"postgresql-client-{server}"):
            programs.dumper_for(server)
