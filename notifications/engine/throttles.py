"""A type's cap for each user. It is read and written under the users' room locks, so it is exact."""

from collections.abc import Collection
from datetime import datetime, timedelta

from orjson import loads

from core.db import sql

_READ = """
    SELECT user_id, type, times FROM notifications_throttle WHERE user_id IN {users} AND type IN {types}
"""
_WRITE = """
    INSERT INTO notifications_throttle (user_id, type, times, expires_at)
    SELECT * FROM {new} AS new WHERE true
    ON CONFLICT (user_id, type) DO UPDATE SET times = excluded.times, expires_at = excluded.expires_at
"""


class Tally:
    """Knows when these users last got something under these keys. Deleting a notification gains nothing."""

    def __init__(self, pairs: Collection[tuple[str, str]], now: datetime) -> None:
        self._now, self._seconds = now, round(now.timestamp(), 3)
        self._times: dict[tuple[str, str], list[float]] = {}
        self._windows: dict[tuple[str, str], int] = {}  # It has those that have changed.
        if pairs:
            (users, user_ids), (types, keys) = (
                sql.column(set(column)) for column in zip(*pairs, strict=True)
            )
            found = sql.fetch(_READ.format(users=users, types=types), [user_ids, keys])
            self._times = {(user_id, key): loads(times) for user_id, key, times in found}

    def admits(self, user_id: str, throttle_key: str, cap: tuple[int, int]) -> bool:
        """Counts one more, if the cap allows it."""
        key, (limit, window) = (user_id, throttle_key), cap
        times = [sent_at for sent_at in self._times.get(key, ()) if sent_at > self._seconds - window]
        if len(times) >= limit:
            return False
        self._times[key], self._windows[key] = [*times, self._seconds], window
        return True

    def save(self) -> None:
        ends = {window: self._now + timedelta(seconds=window) for window in set(self._windows.values())}
        rows = [(*key, self._times[key], ends[window]) for key, window in self._windows.items()]
        if rows:
            source, new = sql.table(
                rows, user_id="text", type="text", times="jsonb", expires_at="timestamptz"
            )
            sql.defer(_WRITE.format(new=source), [new])
