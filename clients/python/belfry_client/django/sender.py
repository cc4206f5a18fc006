"""A thread that flushes the outbox after a commit, so that no request waits for Belfry."""

import logging
import threading
import time

from django.db import connections

from belfry_client.django import configuration
from belfry_client.django.flushing import flush

logger = logging.getLogger("belfry_client")

_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 15

_wanted, _starting = threading.Event(), threading.Lock()
_thread: threading.Thread | None = None


def wake() -> None:
    global _thread
    if configuration.stand_in:
        flush()
        return
    _wanted.set()
    with _starting:
        if _thread is None or not _thread.is_alive():  # Threads do not survive a fork.
            _thread = threading.Thread(target=_run, name="belfry-outbox", daemon=True)
            _thread.start()


def _run() -> None:
    while _wanted.wait():
        _wanted.clear()
        pause = _FIRST_PAUSE
        while (asked := _attempt()) is not None:
            time.sleep(max(pause, asked))
            pause = min(2 * pause, _LONGEST_PAUSE)


def _attempt() -> float | None:
    """Returns the least time to wait before the next, or None if the outbox is empty."""
    try:
        result = flush(give_way=True)
    except Exception:
        logger.exception("The outbox could not be flushed. It will be tried again.")
        return 0
    finally:
        connections.close_all()
    if result.error:
        logger.warning("The outbox waits. %s", result.error)
        return result.error.retry_after or 0
    return None if result.is_complete else 0
