import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from django.conf import settings

from scripts.environment import ROOT
from tests.harness import Site, releases, require_program
from tests.upgrade.answers import Interview, epoch_of
from tests.upgrade.history import SETTINGS, History

# Each migration commits at least once, and the copy of 0.1.0's notifications commits for each batch.
LEAST_KILLS = {"0.1.0": 21, "0.2.0": 1}


@dataclass(repr=False)
class Upgraded:
    site: Site
    history: History
    epoch: str
    backup: Path
    before: dict
    after: dict
    scraped: str  # the release's /metrics


def migrate_with_kills(site):
    command = [sys.executable, "-m", "tests.upgrade.killed"]
    env = site.env | {"DJANGO_SETTINGS_MODULE": "config.settings"}
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout.count("killed")


def pytest_generate_tests(metafunc):
    """An ordinary run upgrades each release once: the latest on PostgreSQL, and the earlier ones on SQLite.

    So every migration that is not yet released still runs on both. `--exhaustive` runs each release on both.
    """
    if "version" not in metafunc.fixturenames:
        return
    *earlier, latest = versions = list(releases.RELEASES)
    if not metafunc.config.option.exhaustive and not metafunc.definition.get_closest_marker("once"):
        versions = earlier if settings.BELFRY_EMBEDDED else [latest]
    metafunc.parametrize("version", versions, scope="module")


@pytest.fixture(scope="module")
def release(version):
    """The folder of a released version."""
    return releases.unpack(releases.RELEASES[version])


@pytest.fixture(scope="module")
def upgraded(request, version, release, tmp_path_factory):
    """A site that the release filled, now on this version. Both were read before any test changes it."""
    with Site(source=release, env=SETTINGS) as site:
        if not site.embedded:
            require_program("pg_dump")
        history = History(site).make(version)
        epoch = epoch_of(site, history)
        before = Interview(site, history, epoch).explore()
        scraped = site.api.get(f"{site.url}/metrics").raise_for_status().text
        backup = tmp_path_factory.mktemp("backup") / "belfry.tar.gz"
        site.manage("backup", backup)

        for process in site.processes:
            process.terminate()
        site.use_source(ROOT)
        if request.config.option.exhaustive:
            assert migrate_with_kills(site) >= LEAST_KILLS[version]
        site.manage("migrate")
        site.start()
        after = Interview(site, history, epoch).repeat(before)
        yield Upgraded(site, history, epoch, backup, before, after, scraped)
