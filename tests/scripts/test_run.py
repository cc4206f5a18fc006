"""scripts/run, copied into a small project whose one dependency is a wheel on disk."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from scripts.environment import ROOT
from tests.harness import eventually

pytestmark = pytest.mark.once

MANAGE = """
import json, os, sys, clapper
print(json.dumps({"args": sys.argv[1:], "cwd": os.getcwd(), "pid": os.getpid(), "version": clapper.VERSION}))
sys.exit(3 if "fail" in sys.argv else 0)
"""


class Project:
    def __init__(self, root):
        self.root = root
        shutil.copytree(ROOT / "scripts", root / "scripts")
        (root / "manage.py").write_text(MANAGE)
        (root / "requirements").mkdir()
        self.require("1")

    def require(self, version):
        wheel = self.root / f"clapper-{version}-py3-none-any.whl"
        info = f"clapper-{version}.dist-info"
        with zipfile.ZipFile(wheel, "w") as archive:
            archive.writestr("clapper.py", f"VERSION = {version!r}")
            archive.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: clapper\nVersion: {version}")
            archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any")
            archive.writestr(f"{info}/RECORD", "")
        (self.root / "requirements" / "run.txt").write_text(wheel.as_uri())
        return wheel

    def start(self, *arguments, cwd=None, **env):
        return subprocess.Popen(
            [sys.executable, self.root / "scripts" / "run", *arguments],
            cwd=cwd or self.root,
            env={**os.environ, "PIP_NO_INDEX": "1", **env},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, *arguments, **options):
        return finish(self.start(*arguments, **options))


def finish(process):
    output, process.errors = process.communicate()
    process.report = json.loads(output) if output else None
    return process


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "a project")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A project after its first two runs, which began together."""
    project = Project(tmp_path_factory.mktemp("run") / "a project")
    project.first_runs = [finish(process) for process in [project.start(), project.start()]]
    return project


def test_two_first_runs_share_one_install_and_both_serve_the_demo(installed):
    assert [run.report["args"] for run in installed.first_runs] == [["serve", "--demo"]] * 2
    assert sum("Installing" in run.errors for run in installed.first_runs) == 1


def test_later_run_sets_nothing_up_and_becomes_the_command(installed, tmp_path):
    run = installed.run("fail", "my users.csv", cwd=tmp_path)

    assert run.errors == ""
    assert run.returncode == 3
    assert run.report["args"] == ["fail", "my users.csv"]
    assert run.report["cwd"] == str(tmp_path)
    assert run.report["pid"] == run.pid


def test_changed_requirements_are_installed(installed):
    installed.require("2")

    assert installed.run().report["version"] == "2"


def test_install_that_was_killed_or_failed_begins_again(project):
    wheel = project.require("1")
    wheel.unlink()
    killed = project.start()
    eventually((project.root / ".venv" / "pyvenv.cfg").exists)
    killed.kill()
    debris = project.root / ".venv" / "half-written"
    debris.touch()

    failed = project.run()
    finish(killed)
    project.require("1")
    mended = project.run()

    assert (failed.returncode, failed.report) == (1, None)
    assert "Could not install the dependencies" in failed.errors
    assert mended.report["version"] == "1"
    assert not debris.exists()


def test_given_environment_is_used_as_it_is(project, installed):
    project.require("9")

    run = project.run(BELFRY_VENV=str(installed.root / ".venv"))

    assert run.report["version"] != "9"
    assert not (project.root / ".venv").exists()


def test_given_environment_must_exist(project, tmp_path):
    run = project.run(BELFRY_VENV=str(tmp_path / "nowhere"))

    assert run.returncode == 1
    assert "BELFRY_VENV" in run.errors


def test_older_python_is_told_what_is_needed(project, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 9, 2)")

    run = project.run(PYTHONPATH=str(tmp_path))

    assert run.returncode == 1
    assert "needs Python 3.11 or newer" in run.errors
    assert not (project.root / ".venv").exists()
