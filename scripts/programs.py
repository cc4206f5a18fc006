"""The programs that parts of the test suite need: finding them, and installing them with apt."""

import glob
import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Program:
    package: str
    needed_by: str
    aliases: tuple[str, ...] = ()


_BROWSERS = ("chromium", "chromium-browser", "google-chrome")

PROGRAMS = {
    "initdb": Program("postgresql", "the production mode"),
    "redis-server": Program("redis-server", "the production mode"),
    "pgbouncer": Program("pgbouncer", "the pooler tests"),
    "chromium": Program("chromium", "the browser tests of push", _BROWSERS),
    "chromium-headless-shell": Program("chromium-headless-shell", "the browser tests", _BROWSERS),
    "node": Program("nodejs", "the JavaScript tests"),
    "npm": Program("npm", "the JavaScript checks"),
    "nginx": Program("nginx", "the proxy tests"),
    "msgfmt": Program("gettext", "the translation tests"),
    "promtool": Program("prometheus", "the alert rule tests"),
}

# Debian starts a server as it installs it, unless policy-rc.d answers 101, and again at every boot. The
# tests start their own. A policy that is already there is respected.
APT_INSTALL = """
set -e
policy=/usr/sbin/policy-rc.d
if [ ! -e $policy ]; then
    trap 'rm -f $policy' EXIT
    trap 'exit 1' HUP INT TERM
    printf '#!/bin/sh\\nexit 101\\n' > $policy
    chmod 755 $policy
fi
export DEBIAN_FRONTEND=noninteractive
apt-get update -qq || echo "Going on with the package lists that are here."
apt-get install -qq --yes --no-install-recommends -o DPkg::Lock::Timeout=120 "$@"
for package; do systemctl disable "$package" >/dev/null 2>&1 || true; done
"""


def find(name: str) -> str | None:
    """Looks on PATH, then where distributions keep server programs, newest PostgreSQL first."""
    postgres = glob.glob("/usr/lib/postgresql/*/bin") + glob.glob("/usr/pgsql-*/bin")
    postgres.sort(key=lambda folder: [int(number) for number in re.findall(r"\d+", folder)], reverse=True)
    path = os.pathsep.join([*os.get_exec_path(), *postgres, "/usr/sbin"])
    aliases = PROGRAMS[name].aliases if name in PROGRAMS else ()
    return next(filter(None, (shutil.which(candidate, path=path) for candidate in (name, *aliases))), None)


def missing() -> list[str]:
    return [name for name in PROGRAMS if not find(name)]


def advice(name: str) -> str:
    if name not in PROGRAMS:
        return f"{name} is not installed."
    package = PROGRAMS[name].package
    return f"{name} is not installed. Run `apt install {package}` or `scripts/test --all`."


def install(names: Iterable[str]) -> None:
    """Installs what can be installed here. The caller looks again to learn what is still missing."""
    if packages := [PROGRAMS[name].package for name in names]:
        install_packages(packages)


def install_packages(packages: Iterable[str]) -> None:
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    if all(map(shutil.which, ["apt-get", *as_root])):
        subprocess.run([*as_root, "sh", "-c", APT_INSTALL, "sh", *packages])
