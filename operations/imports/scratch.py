"""Keeps on disk what an import must remember while it runs, so that memory does not grow with the file."""

import sqlite3


class Scratch:
    def __init__(self) -> None:
        self._db = sqlite3.connect("")  # This is a private temporary file, gone even after a kill.
        self._db.execute("PRAGMA journal_mode = OFF")
        self._db.execute("CREATE TABLE facts (topic, key, value, UNIQUE (topic, key))")

    def put(self, topic: str, key: str, value: str = "") -> None:
        self._db.execute(
            "INSERT INTO facts VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value",
            (topic, key, value),
        )

    def get(self, topic: str, key: str) -> str | None:
        found = self._db.execute("SELECT value FROM facts WHERE topic = ? AND key = ?", (topic, key))
        return next((value for (value,) in found), None)

    def count(self, topic: str, key: str) -> int:
        """Returns how often the key has been counted, this time included."""
        counting = (
            "INSERT INTO facts VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET value = value + 1 RETURNING value"
        )
        return int(self._db.execute(counting, (topic, key)).fetchall()[0][0])

    def keys(self, topic: str) -> list[str]:
        """Returns the keys in the order in which they first came."""
        found = self._db.execute("SELECT key FROM facts WHERE topic = ? ORDER BY rowid", (topic,))
        return [key for (key,) in found]

    def close(self) -> None:
        self._db.close()
