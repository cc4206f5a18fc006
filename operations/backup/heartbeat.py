"""Notices a database that has gone back in time and shows no sign of it, and changes the epoch.

A host's point-in-time restore or a disk snapshot may keep PostgreSQL's timeline. So a counter in the
database rises steadily, and its value is remembered outside: in each process, in Redis, and among the stored
files. A counter that is lower than any of those has gone back, and the seqs of rooms with it.
"""

import logging
import time
from contextlib import suppress

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from core.backends import redis
from core.db import sql
from core.db.transactions import atomic
from operations.models import Heartbeat
from realtime.events import epoch

logger = logging.getLogger(__name__)

FOLDER = "heartbeat"

_FILE_INTERVAL = 60
_REDIS_LIFETIME = 30 * 24 * 3600
_RISE = "UPDATE operations_heartbeat SET count = count + 1 WHERE id = 1 AND count >= %s RETURNING count"


def interval() -> float:
    """Returns the time between beats.

    An embedded database cannot be replaced under its server, so it has only the file to keep up.
    """
    return _FILE_INTERVAL if settings.BELFRY_EMBEDDED else 1


class Witness:
    def __init__(self) -> None:
        self._lineage = ""
        self._seen = 0
        self._file_due = 0.0

    def beat(self) -> None:
        # A new timeline has changed the epoch already, and what was seen on the old one says nothing of it.
        if (lineage := epoch.lineage()) != self._lineage:
            self._lineage, self._seen, self._file_due = lineage, 0, 0
        filed = self._in_files() if time.monotonic() >= self._file_due else None
        seen = max(self._seen, self._in_redis(), *(filed or []))
        risen = sql.fetch(_RISE, [seen])
        self._seen = risen[0][0] if risen else _start_anew(seen)
        self._tell_redis()
        if filed is not None:
            self._file(in_place_of=filed)

    def catch_up(self) -> None:
        """Runs after `belfry restore`, which has changed the epoch and repeats what was undone by itself."""
        self._lineage = epoch.lineage()
        seen = max([self._in_redis(), *self._in_files()])
        Heartbeat.objects.get_or_create(id=1)
        Heartbeat.objects.filter(count__lt=seen).update(count=seen)

    def _in_redis(self) -> int:
        if not settings.BELFRY_EMBEDDED:
            with suppress(redis.RedisDownError), redis.connected("heartbeat") as client:
                return int(client.get(redis.key("heartbeat", self._lineage)) or 0)
        return 0

    def _tell_redis(self) -> None:
        if not settings.BELFRY_EMBEDDED:
            with suppress(redis.RedisDownError), redis.connected("heartbeat") as client:
                client.set(redis.key("heartbeat", self._lineage), self._seen, ex=_REDIS_LIFETIME)

    def _in_files(self) -> list[int]:
        """Returns the counts that are noted among the stored files, each as the name of an empty file."""
        with suppress(OSError):
            names = default_storage.listdir(f"{FOLDER}/{self._lineage}")[1]
            return [int(name) for name in names if name.isdecimal()]
        return []

    def _file(self, *, in_place_of: list[int]) -> None:
        self._file_due = time.monotonic() + _FILE_INTERVAL
        try:
            default_storage.save(f"{FOLDER}/{self._lineage}/{self._seen}", ContentFile(b""))
            for count in in_place_of:
                default_storage.delete(f"{FOLDER}/{self._lineage}/{count}")
        except OSError as error:
            logger.warning("The heartbeat could not be written among the stored files: %s", error)


@atomic
def _start_anew(seen: int) -> int:
    """Handles a database that has gone back in time.

    Of several processes that notice it together, the first changes the epoch.
    """
    heartbeat, _ = Heartbeat.objects.select_for_update().get_or_create(id=1)
    if heartbeat.count < seen:
        epoch.renew()
        logger.error(
            "The database has gone back in time, so every client reloads. "
            "Run `belfry repeat_erasures` now, to repeat the erasures and revocations made since."
        )
    heartbeat.count = max(heartbeat.count, seen) + 1
    heartbeat.save()
    return heartbeat.count
