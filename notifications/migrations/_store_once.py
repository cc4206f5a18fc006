"""Moves the data for 0006. It is part of that migration, and changes as little.

The old tables are made read-only, copied a batch at a time, and then replaced. Each step commits together with
the note that it is done, so `migrate` goes on from there after a kill. Processes of the version before may still
run: they read the old tables until the end, and their writes fail as they do when the database is away.
"""

import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from django.db import transaction

BATCH = 5000
REPORT_EVERY = 2  # seconds

SENDS, NOTIFICATIONS, COUNTS = "notifications_send", "notifications_notification", "notifications_inbox"
NARROW = "notifications_narrow"  # the new table of notifications, until it takes the old one's name
DONE = "done"

CONTENT = "type, actor_id, entity_type, entity_id, entity_title, entity_url, message, data, room, urgent"
KEPT = 'id, user_id, type, urgent, fingerprint, "group", state, seq, created_at, visible_at, due_at, seen_at, read_at'

# {batch} chooses the rows. A send's notifications all say the same, and an imported one has no send.
COPY_SENDS = [
    f"INSERT INTO notifications_content (id, send_id, {CONTENT}) SELECT id, id, {CONTENT} FROM {SENDS} WHERE {{batch}}"
]
COPY_NOTIFICATIONS = [
    f"""INSERT INTO notifications_content (id, send_id, {CONTENT})
        SELECT coalesce(send_id, id), send_id, {CONTENT} FROM {NOTIFICATIONS} WHERE {{batch}} ON CONFLICT DO NOTHING""",
    f"""INSERT INTO {NARROW} ({KEPT}, content_id, actor_id)
        SELECT {KEPT}, coalesce(send_id, id),
               (SELECT actor_id FROM notifications_content WHERE id = coalesce(old.send_id, old.id))
        FROM {NOTIFICATIONS} AS old WHERE {{batch}}""",
]
COPY_COUNTS = [
    f"""INSERT INTO realtime_room (key, access_version, unread_count)
        SELECT 'user:' || user_id, 1, unread_count FROM {COUNTS} WHERE {{batch}} AND unread_count <> 0
        ORDER BY 1 ON CONFLICT (key) DO UPDATE SET unread_count = excluded.unread_count"""
]

REFUSAL = "Belfry is being upgraded"
# Class 55 of SQLSTATE makes a server answer 503, and costs a send no attempt.
REFUSE = f"""
    CREATE FUNCTION notifications_refuse() RETURNS trigger LANGUAGE plpgsql
    AS $$ BEGIN RAISE '{REFUSAL}' USING ERRCODE = '55000'; END $$
"""
WRITES = ("insert", "update", "delete")


def run(apps: Any, schema_editor: Any) -> None:
    Upgrade(apps.get_model("notifications", "Notification"), schema_editor).run()


class Upgrade:
    def __init__(self, notification: Any, editor: Any) -> None:
        self.model, self.editor = notification, editor
        self.is_postgresql = editor.connection.vendor == "postgresql"
        self.is_quiet = True  # on a new database

    def run(self) -> None:
        self.is_quiet = not self.fetch(f"SELECT 1 FROM {NOTIFICATIONS} LIMIT 1")
        indexes, self.model._meta.indexes = self.model._meta.indexes, []
        self.model._meta.db_table = NARROW
        try:
            # A step locks one old table at most, so it cannot deadlock with a process that still runs.
            for table in (SENDS, NOTIFICATIONS, COUNTS):
                self.once(f"Closing {table} to changes", partial(self.close, table))
            self.once("Making the new table", self.make_table)
            self.copy("sends", SENDS, "number", COPY_SENDS)
            self.copy("notifications", NOTIFICATIONS, "id", COPY_NOTIFICATIONS)
            self.copy("unread counts", COUNTS, "user_id", COPY_COUNTS)
            if self.is_postgresql:
                key = f"ALTER TABLE {NARROW} ADD CONSTRAINT inbox_pkey PRIMARY KEY (id, created_at)"
                self.once("Building the primary key", partial(self.execute, key))
            for index in indexes:
                self.once(
                    f"Building the index {index.name}", partial(self.editor.add_index, self.model, index)
                )
            self.once("Gathering statistics", self.analyze)
            self.once("Replacing the notifications", self.replace_notifications)
            self.once("Dropping the old counts", partial(self.execute, f"DROP TABLE {COUNTS}"))
            self.once("Opening the sends again", self.reopen_sends)
        finally:
            self.model._meta.indexes, self.model._meta.db_table = indexes, NOTIFICATIONS

    def once(self, step: str, work: Callable[[], object]) -> None:
        if self.place(step)[0] != DONE:
            self.say(f"{step}.")
            with transaction.atomic():
                work()
                self.note(step, DONE, 0)

    def copy(self, what: str, table: str, key: str, statements: Sequence[str]) -> None:
        reached, copied = self.place(what)
        if reached == DONE:
            return
        [(total,)], reported = self.fetch(f"SELECT count(*) FROM {table}"), time.monotonic()
        self.say(f"Copying {what}: {copied:,} of {total:,}.")
        while True:
            after, bounds = (f"{key} > %s", [reached.removeprefix("after ")]) if reached else ("true", [])
            if not (
                keys := self.fetch(
                    f"SELECT {key} FROM {table} WHERE {after} ORDER BY {key} LIMIT {BATCH}", bounds
                )
            ):
                break
            last, copied = str(keys[-1][0]), copied + len(keys)
            with transaction.atomic():
                for statement in statements:
                    self.execute(statement.format(batch=f"{after} AND {key} <= %s"), [*bounds, last])
                self.note(what, reached := f"after {last}", copied)
            if copied == total or time.monotonic() > reported + REPORT_EVERY:
                self.say(f"Copying {what}: {copied:,} of {total:,}.")
                reported = time.monotonic()
        self.note(what, DONE, copied)

    def close(self, table: str) -> None:
        if not self.is_postgresql:
            for write in WRITES:
                self.execute(
                    f"CREATE TRIGGER {table}_no_{write} BEFORE {write} ON {table} BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END"
                )
            return
        if table == SENDS:
            self.execute(REFUSE)
        self.execute(
            f"CREATE TRIGGER closed BEFORE {' OR '.join(WRITES)} ON {table} EXECUTE FUNCTION notifications_refuse()"
        )

    def make_table(self) -> None:
        self.editor.create_model(self.model)
        if not self.is_postgresql:
            return
        self.execute(f"ALTER TABLE {NARROW} RENAME TO {NARROW}_pattern")
        self.execute(
            f"CREATE TABLE {NARROW} (LIKE {NARROW}_pattern INCLUDING DEFAULTS) PARTITION BY RANGE (created_at)"
        )
        self.execute(f"DROP TABLE {NARROW}_pattern")
        for suffix, bounds in self.partitions(NOTIFICATIONS):
            self.execute(f"CREATE TABLE {NARROW}{suffix} PARTITION OF {NARROW} {bounds}")

    def analyze(self) -> None:
        if self.is_postgresql and not self.is_quiet:
            self.execute(f"ANALYZE {NARROW}, notifications_content")

    def replace_notifications(self) -> None:
        self.execute(f"DROP TABLE {NOTIFICATIONS}")
        for suffix, _ in self.partitions(NARROW):
            self.execute(f"ALTER TABLE {NARROW}{suffix} RENAME TO {NOTIFICATIONS}{suffix}")
        self.execute(f"ALTER TABLE {NARROW} RENAME TO {NOTIFICATIONS}")

    def reopen_sends(self) -> None:
        """Without these columns, a process of the version before can neither accept a send nor claim one."""
        if self.is_postgresql:
            self.execute("DROP FUNCTION notifications_refuse CASCADE")
        else:
            for write in WRITES:
                self.execute(f"DROP TRIGGER {SENDS}_no_{write}")
        for index in ("send_by_entity", "send_by_actor"):
            self.execute(f"DROP INDEX {index}")
        for column in CONTENT.split(", "):
            self.execute(f"ALTER TABLE {SENDS} DROP COLUMN {column}")

    def partitions(self, table: str) -> list[tuple[str, str]]:
        """What follows the table's name in each one's, and its bounds."""
        if not self.is_postgresql:
            return []
        found = self.fetch(
            """SELECT relname, pg_get_expr(relpartbound, oid) FROM pg_class
               WHERE oid IN (SELECT inhrelid FROM pg_inherits WHERE inhparent = %s::regclass)""",
            [table],
        )
        return [(name.removeprefix(table), bounds) for name, bounds in found]

    def place(self, step: str) -> tuple[str, int]:
        found = self.fetch("SELECT reached, copied FROM notifications_upgrade WHERE step = %s", [step])
        return found[0] if found else ("", 0)

    def note(self, step: str, reached: str, copied: int) -> None:
        self.execute(
            """INSERT INTO notifications_upgrade VALUES (%s, %s, %s)
               ON CONFLICT (step) DO UPDATE SET reached = excluded.reached, copied = excluded.copied""",
            [step, reached, copied],
        )

    def execute(self, statement: str, params: Sequence[object] | None = None) -> None:
        with self.editor.connection.cursor() as cursor:
            cursor.execute(statement, params)

    def fetch(self, statement: str, params: Sequence[object] | None = None) -> list[Any]:
        with self.editor.connection.cursor() as cursor:
            cursor.execute(statement, params)
            return list(cursor.fetchall())

    def say(self, line: str) -> None:
        if not self.is_quiet:
            print(f"    {line}", file=sys.stderr, flush=True)
