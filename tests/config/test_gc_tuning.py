import gc
import weakref

import pytest

from config.runtime import gc_tuning

pytestmark = pytest.mark.once


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.mark.parametrize(("sockets", "is_collected"), [(0, True), (1000, False)])
def test_everything_is_walked_only_for_growth_that_sockets_do_not_explain(monkeypatch, sockets, is_collected):
    monkeypatch.setattr(gc_tuning, "_TOLERATED_BLOCKS", 20_000)
    gc.collect()
    heap = gc_tuning.Heap(iter([0, sockets, sockets]).__next__)
    cycles = [Cycle() for _ in range(50_000)]
    gc.collect()  # they are old now
    watched = weakref.ref(cycles[0])
    del cycles

    heap.collect_if_grown()

    assert (watched() is None) == is_collected
