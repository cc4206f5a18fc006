"""What scripts/test decides, and how the options that it gives to pytest act."""

import subprocess
import sys
from contextlib import ExitStack

import pytest

from scripts import programs, suite
from scripts.environment import ROOT
from tests.harness.fixtures.selection import belongs

pytestmark = pytest.mark.once


class Machine:
    """Stands in for apt and for the runs of pytest."""

    def __init__(self):
        self.absent = set()
        self.has_apt = True
        self.ran = None

    def find(self, name):
        return None if name in self.absent else name

    def install(self, names):
        if self.has_apt:
            self.absent -= set(names)

    def run(self, modes, arguments):
        self.ran = modes, arguments
        return dict.fromkeys(modes, 0)


@pytest.fixture
def machine(monkeypatch):
    machine = Machine()
    monkeypatch.setattr(programs, "find", machine.find)
    monkeypatch.setattr(programs, "install", machine.install)
    monkeypatch.setattr(suite, "run_side_by_side", machine.run)
    monkeypatch.setattr(suite, "install_node_packages", lambda: None)
    return machine


def test_mode_is_chosen_and_other_arguments_go_to_pytest(machine):
    assert suite.main(["-k", "gap", "--production", "tests/realtime"]) == 0
    assert machine.ran == (["production"], ["-k", "gap", "tests/realtime"])


def test_missing_server_skips_production_and_says_how_to_install_it(machine, capsys):
    machine.absent = {"initdb"}

    assert suite.main([]) == 0
    assert machine.ran == (["embedded"], [])
    errors = capsys.readouterr().err
    assert "Skipped the production mode" in errors
    assert "apt install postgresql" in errors


def test_production_that_was_asked_for_is_not_skipped(machine):
    machine.absent = {"redis-server"}

    assert suite.main(["--production"]) == 1
    assert machine.ran is None


def test_all_installs_what_is_missing_and_forbids_skips(machine):
    machine.absent = {"initdb", "chromium"}

    assert suite.main(["--all"]) == 0
    assert machine.ran == (["embedded", "production"], ["--no-skips"])


def test_setting_up_installs_and_runs_nothing(machine):
    machine.absent = {"chromium"}

    assert suite.main(["--all", "--set-up-only"]) == 0
    assert (machine.absent, machine.ran) == (set(), None)


def test_all_fails_when_a_program_cannot_be_installed(machine, capsys):
    machine.absent, machine.has_apt = {"promtool"}, False

    assert suite.main(["--all"]) == 1
    assert "apt install prometheus" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("codes", "expected"), [([0, 0], 0), ([0, 1], 1), ([5, 0], 0), ([5, 5], 5), ([5, 2], 2), ([0, -9], 1)]
)
def test_run_passes_when_no_mode_failed_and_some_test_ran(codes, expected):
    assert suite.exit_code(codes) == expected


def test_callers_own_servers_are_not_used(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres:///precious")
    monkeypatch.setenv("REDIS_URL", "redis://")

    assert not {"DATABASE_URL", "REDIS_URL"} & suite.environment_for("embedded", ExitStack()).keys()


@pytest.mark.parametrize(
    ("markers", "modes"),
    [
        (set(), ["embedded", "production"]),
        ({"embedded"}, ["embedded"]),
        ({"production"}, ["production"]),
        ({"once"}, ["embedded"]),
        ({"node"}, ["embedded"]),
        ({"browser"}, ["embedded"]),
        ({"browser", "production"}, ["production"]),
        ({"browser", "embedded", "production"}, ["embedded", "production"]),
    ],
)
def test_markers_decide_the_modes_of_a_full_run(markers, modes):
    assert [mode for mode in suite.MODES if belongs(markers, mode, mode == "production")] == modes


@pytest.mark.parametrize(("options", "code"), [([], 0), (["--no-skips"], 1)])
def test_skip_fails_the_run_only_when_skips_are_forbidden(tmp_path, options, code):
    test = tmp_path / "test_skip.py"
    test.write_text("from tests.harness import require_program\ndef test_it(): require_program('clapper')")
    command = [sys.executable, "-m", "pytest", "-c", "pyproject.toml", "-p", "no:cacheprovider", "-rs"]
    command += ["-p", "tests.harness.fixtures.selection", "--confcutdir", tmp_path, *options, test]

    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

    assert "clapper is not installed" in result.stdout
    assert result.returncode == code
