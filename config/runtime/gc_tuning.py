"""A garbage collection stops every socket while it walks its objects: so walk few, and all only for cause."""

import gc
import itertools
import sys
import threading
import time
from collections.abc import Callable

_NEVER = 2**31 - 1
_WEIGH_EVERY = 60  # seconds
# These are counted in Python's memory blocks, of about 100 bytes.
_BLOCKS_PER_SOCKET = 220
_TOLERATED_BLOCKS = 1_000_000


class Heap:
    def __init__(self, count_sockets: Callable[[], int]) -> None:
        self._count_sockets = count_sockets
        self._least = self._besides_sockets()

    def collect_if_grown(self) -> None:
        """Collects the whole heap if it has grown.

        Open sockets account for their share. Growth beyond it may be cycles that died old.
        """
        now = self._besides_sockets()
        self._least = min(self._least, now)
        if now > self._least + _TOLERATED_BLOCKS:
            gc.collect()
            self._least = self._besides_sockets()

    def _besides_sockets(self) -> int:
        return sys.getallocatedblocks() - _BLOCKS_PER_SOCKET * self._count_sockets()


def take_over(count_sockets: Callable[[], int]) -> None:
    gc.collect()
    gc.freeze()
    gc.set_threshold(5000, 2, _NEVER)
    threading.Thread(target=_collect_regularly, args=(Heap(count_sockets),), name="gc", daemon=True).start()


def _collect_regularly(heap: Heap) -> None:
    """Collects garbage by the clock.

    Python counts new objects less freed ones. Timers that replace timers would pile up uncounted.
    """
    for second in itertools.count(1):
        time.sleep(1)
        gc.collect(1 if gc.get_count()[1] >= 2 else 0)
        if second % _WEIGH_EVERY == 0:
            heap.collect_if_grown()
