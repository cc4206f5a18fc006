"""The main flows in Firefox and WebKit. Only a run with `--exhaustive` collects them."""

import pytest

from tests.embed.conftest import belfry, host  # noqa: F401
from tests.other_browsers import webdriver


def pytest_ignore_collect(config):
    return None if config.option.exhaustive else True


@pytest.fixture(params=[webdriver.firefox, webdriver.webkit], ids=["firefox", "webkit"])
def driver(request):
    """A new browser. An uncaught error in a page that has loaded fails the test."""
    with request.param() as driver:
        yield driver
        assert not driver.run("return localStorage.errors")
