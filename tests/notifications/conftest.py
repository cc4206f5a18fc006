from datetime import UTC, datetime

import pytest
import time_machine

from tests.notifications.acting import Backend, Reader


@pytest.fixture
def backend(key_client):
    return Backend(key_client)


@pytest.fixture
def reader(owner):
    """The owner's inbox."""
    return Reader(owner)


@pytest.fixture
def clock():
    """It stands still at noon UTC on a Monday until a test moves it."""
    with time_machine.travel(datetime(2031, 6, 16, 12, tzinfo=UTC), tick=False) as traveller:
        yield traveller


@pytest.fixture(autouse=True)
def _no_rate_limits(settings):
    settings.BELFRY_USER_BURST = settings.BELFRY_KEY_BURST = 10**9
