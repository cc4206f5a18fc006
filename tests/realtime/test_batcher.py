import asyncio

import pytest
from django.db import OperationalError

from core.background.isolation import isolating
from realtime.gateway.batcher import Batcher


def halves(numbers):
    if odd := [each for each in numbers if each % 2]:
        raise ValueError(odd)
    return [each // 2 for each in numbers]


def outcomes(numbers, run, **options):
    async def scenario():
        batcher = Batcher(run, **options)
        return await asyncio.gather(*map(batcher.submit, numbers), return_exceptions=True)

    return asyncio.run(scenario())


def test_items_that_wait_together_share_calls_in_order_and_get_their_own_results():
    calls = []

    async def run(numbers):
        calls.append(numbers)
        return halves(numbers)

    assert outcomes([2, 4, 6, 8, 10], run, size=2, apart=0.01) == [1, 2, 3, 4, 5]
    assert calls == [[2, 4], [6, 8], [10]]


def test_a_fault_in_one_item_spares_the_others():
    async def run(numbers):
        return isolating(halves, numbers)

    first, second, third = outcomes([2, 3, 4], run, size=10)
    assert (first, second.args, third) == (1, ([3],), 2)


def test_an_outage_is_not_tried_again_for_each_item():
    calls = []

    def run(numbers):
        calls.append(numbers)
        raise OperationalError

    with pytest.raises(OperationalError):
        isolating(run, [2, 4])
    assert calls == [[2, 4]]
