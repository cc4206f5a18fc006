"""The public names of one version, read from its folder."""

import json
import re
import tomllib
from pathlib import Path

from scripts.environment import ROOT
from tests.harness.commands import child_environment, manage
from tests.harness.machine import scratch_folder

_PROBE = Path(__file__).with_name("probe.py")
# These describe Belfry's own code, and promise nothing about it.
# The manuals of 0.1.0 and 0.2.0 have no folders.
_INTERNAL = ("docs/internals/", "docs/architecture.md", "docs/performance.md")


def offers(source, names):
    """Sets of names by their kind. Of the documented `names`, it has those that this version knows."""
    wanted = json.dumps({"packages": _packages(source), "names": sorted(names - _scripts(names))})
    env = child_environment({"BELFRY_DATA_DIR": scratch_folder("probe"), "PROBE": wanted})
    printed = manage("shell", "-v0", "-c", _PROBE.read_text(), env=env, source=source, cwd=source).stdout
    return {kind: set(found) for kind, found in json.loads(printed).items()} | {
        "settings": set(_settings(source)),
        "templates": _files(source / "templates"),
        "static files": _files(source / "static" / "belfry") & names,
    }


def documented_names(source):
    """What the manual imports or loads, and each dotted name in it that is in one of Belfry's packages."""
    dotted = rf"(?:{'|'.join(_packages(source))})(?:\.\w+)+"
    for page in (source / "README.md", *(source / "docs").rglob("*.md")):
        if page.relative_to(source).as_posix().startswith(_INTERNAL):
            continue
        text = page.read_text(encoding="utf-8")
        yield from re.findall(r"/static/belfry/([\w/-]+\.js)", text)
        yield from re.findall(r"`(\w+-element\.js)`", text)
        yield from re.findall(rf"(?:`|^import )({dotted})", text, re.MULTILINE)
        for module, names in re.findall(rf"^from ({dotted}) import (\([^)]*\)|.+)", text, re.MULTILINE):
            yield from (f"{module}.{name}" for name in re.findall(r"(\w+)(?: as \w+)?", names))


def upgrade_steps_since(version):
    """What the changelog tells someone who comes from this version to do."""
    newer = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8").partition(f"\n## {version}\n")[0]
    return "".join(re.findall(r"^### What you must do\n(.*?)(?=^#|\Z)", newer, re.MULTILINE | re.DOTALL))


def _scripts(names):
    return {name for name in names if name.endswith(".js")}


def _packages(source):
    project = tomllib.loads((source / "pyproject.toml").read_text(encoding="utf-8"))
    return project["tool"]["importlinter"]["root_packages"]


def _settings(source):
    """From the generated page, which has the defaults of both modes. CI fails when it is stale."""
    page = (source / "docs" / "settings.md").read_text(encoding="utf-8")
    for name, default in re.findall(r"^\| `(\w+)` \| (.+?) \|", page, re.MULTILINE):
        yield f"{name} = {default}"


def _files(folder):
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}
