"""What an import must remember while it runs. It is kept on disk, so memory does not grow with the file."""

import pickle
import sqlite3
from collections.abc import Iterator
from typing import Any


class Scratch:
    def __init__(self) -> None:
        self._db = sqlite3.connect("")  # a private temporary file, gone even after a kill
        self._db.executescript(
            """PRAGMA journal_mode = OFF;
               CREATE TABLE facts (topic, key, value, PRIMARY KEY (topic, key)) WITHOUT ROWID;
               CREATE TABLE pile (major, minor, item)"""
        )

    def put(self, topic: str, key: str, value: str = "") -> None:
        self._db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", (topic, key, value))

    def get(self, topic: str, key: str) -> str | None:
        found = self._db.execute(
            "SELECT value FROM facts WHERE topic = ? AND key = ?", (topic, key)
        ).fetchone()
        return found[0] if found else None

    def is_first(self, topic: str, key: str) -> bool:
        return bool(self._db.execute("INSERT OR IGNORE INTO facts VALUES (?, ?, '')", (topic, key)).rowcount)

    def pile(self, major: str, minor: float, item: object) -> None:
        self._db.execute("INSERT INTO pile VALUES (?, ?, ?)", (major, minor, pickle.dumps(item)))

    def sorted_pile(self) -> Iterator[Any]:
        """Equal items keep the order in which they came."""
        for (item,) in self._db.execute("SELECT item FROM pile ORDER BY major, minor, rowid"):
            yield pickle.loads(item)

    def close(self) -> None:
        self._db.close()
