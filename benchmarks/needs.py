"""The programs and packages that the benchmarks need."""

import subprocess
from pathlib import Path

from scripts import programs
from tests.harness import require_program

NCHAN_MODULE = Path("/usr/lib/nginx/modules/ngx_nchan_module.so")

_PROGRAMS = ("initdb", "redis-server", "node", "npm", "nginx")
_FOLDER = Path(__file__).parent


def install_programs() -> None:
    packages = [programs.PROGRAMS[name].package for name in _PROGRAMS if not programs.find(name)]
    if not NCHAN_MODULE.exists():
        packages.append("libnginx-mod-nchan")
    if not programs.find("nats-server"):
        packages.append("nats-server")
    if packages:
        programs.install_packages(packages)


def node() -> str:
    """Node, with the benchmarks' packages installed."""
    lock, installed = _FOLDER / "package-lock.json", _FOLDER / "node_modules" / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < lock.stat().st_mtime:
        command = [require_program("npm"), "ci", "--no-audit", "--no-fund", "--loglevel=error"]
        subprocess.run(command, cwd=_FOLDER, check=True)
    return require_program("node")
