"""Released versions of Belfry, taken from git history and made ready to run."""

import functools
import subprocess
import sys
from importlib import metadata

from packaging.requirements import Requirement

from scripts.environment import ROOT

from .machine import scratch_folder

# Oldest first. A new release adds its commit here, and the upgrade tests then cover it.
RELEASES = {
    "0.1.0": "6c7f4e2715ec2816ce40d1f33fc53f2987988fc0",
    "0.2.0": "571c6c152b7028c657e2a6c3bf295b51af9b43c0",
}


@functools.cache
def unpack(commit):
    """A folder with that commit's files, to give to `Site(source=…)`."""
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise RuntimeError(
            f"Cannot read the release {commit}: {archive.stderr.decode().strip()}\n"
            "This needs a git clone with its history. In a shallow one, run `git fetch --unshallow`."
        )
    folder = scratch_folder("release")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    if pins := unmet((folder / "requirements" / "run.txt").read_text()):
        # Python looks beside manage.py first, so these take the place of this environment's versions.
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
        subprocess.run([*pip, "--target", folder, *pins], check=True)
    return folder


def unmet(requirements):
    """The pins in the text of a requirements file that this environment does not satisfy."""
    lines = (line.partition("#")[0].strip() for line in requirements.splitlines())
    return [line for line in lines if line and not _is_met(Requirement(line))]


def _is_met(pin):
    if pin.marker and not pin.marker.evaluate():
        return True
    try:
        return pin.specifier.contains(metadata.version(pin.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False
