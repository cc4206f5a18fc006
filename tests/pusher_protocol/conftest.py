import pytest

from tests.harness.pusher_apps import PusherApp


@pytest.fixture
def app(site):
    return PusherApp(site, client_events=True)
