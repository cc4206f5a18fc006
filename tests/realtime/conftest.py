import pytest

from tests.harness import Site

# Short times and small limits, so that tests can pass them.
STRICT = {
    "BELFRY_AUTH_TIMEOUT": 2,
    "BELFRY_PING_INTERVAL": 1,
    "BELFRY_PING_TIMEOUT": 3,
    "BELFRY_MAX_CONNECTIONS": 8,
    "BELFRY_MAX_SUBSCRIPTIONS": 3,
    "BELFRY_COMMAND_RATE": 0.01,
    "BELFRY_ABUSE_BURST": 20,
    "BELFRY_FRAME_BURST": 500,
    "BELFRY_FRAME_RATE": 5,
    "BELFRY_PRESENCE_GRACE": 3,
    "BELFRY_PRESENCE_ROOM_SIZE": 3,
}


@pytest.fixture(scope="session", params=["uvicorn", "daphne"])
def _strict_site(request):
    with Site(server=request.param, workers=0, env=STRICT) as site:
        yield site


@pytest.fixture
def strict_site(_strict_site):
    yield _strict_site
    while _strict_site.sockets:
        _strict_site.sockets.pop().close()
