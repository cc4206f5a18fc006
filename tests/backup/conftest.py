import os
from contextlib import ExitStack

import pytest

from tests.harness import Site
from tests.harness.postgres import create_database, drop_database


@pytest.fixture
def new_place(tmp_path):
    """Makes a site that is not started, and has neither tables nor a data folder."""
    with ExitStack() as stack:

        def make(**env):
            env["BELFRY_DATA_DIR"] = tmp_path / os.urandom(4).hex()
            if (server := os.environ.get("DATABASE_URL")) and "DATABASE_URL" not in env:
                env["DATABASE_URL"] = create_database(server)
                stack.callback(drop_database, server, env["DATABASE_URL"])
            site = Site(env=env)
            stack.callback(site.stop)
            return site

        yield make
