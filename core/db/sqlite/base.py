"""SQLite, with this process's writers waiting in line.

Left to itself, a waiting writer sleeps and tries again, and so hardly ever gets in between the
back-to-back transactions of a large fan-out.
"""

import threading
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base, features

_turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


class DatabaseFeatures(features.DatabaseFeatures):
    minimum_database_version = (3, 35)  # RETURNING


class DatabaseWrapper(base.DatabaseWrapper):
    features_class = DatabaseFeatures
    _turn: Any = None

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """Creates the database file for this account alone.

        SQLite would let every account read a new database. Its WAL gets the database's own mode.
        """
        if not self.is_in_memory_db():
            with suppress(OSError):
                Path(conn_params["database"]).touch(0o600, exist_ok=False)
        return super().get_new_connection(conn_params)

    def can_prepare(self, sql: str) -> bool:
        """Returns False. There is no round trip to save, and the driver keeps its own statements."""
        return False

    def _start_transaction_under_autocommit(self) -> None:
        turn = _turns[str(self.settings_dict["NAME"])]
        if not turn.acquire(timeout=self.settings_dict["OPTIONS"]["timeout"]):
            raise OperationalError("database is locked")
        self._turn = turn
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._end_turn()
            raise

    def _set_autocommit(self, autocommit: bool) -> None:
        # Django turns autocommit back on when the outermost block ends, before it runs on_commit hooks.
        if autocommit:
            self._end_turn()
        super()._set_autocommit(autocommit)  # type: ignore[misc]

    def _close(self) -> None:
        try:
            super()._close()  # type: ignore[misc]
        finally:
            self._end_turn()

    def _end_turn(self) -> None:
        turn, self._turn = self._turn, None
        if turn is not None:
            turn.release()
