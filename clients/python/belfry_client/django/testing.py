from collections.abc import Iterator
from contextlib import contextmanager

from belfry_client.django import configuration
from belfry_client.testing import FakeBelfry


@contextmanager
def fake_belfry() -> Iterator[FakeBelfry]:
    """Makes `client()` a fake inside the block. The outbox is flushed to it at each commit, with no thread.

    A TestCase never commits, so call `outbox.flush()` there.
    """
    before, fake = configuration.stand_in, FakeBelfry()
    configuration.stand_in = fake
    try:
        yield fake
    finally:
        configuration.stand_in = before
