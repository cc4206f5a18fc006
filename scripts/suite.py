"""Runs the tests in the embedded mode and, side by side, on throwaway PostgreSQL and Redis servers."""

import argparse
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from scripts import programs
from scripts.environment import ROOT, say
from tests.harness import Postgres, Redis, reaper

MODES = ("embedded", "production")
SERVERS = {"initdb", "redis-server"}


def parse(arguments: list[str]) -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        prog="scripts/test", description=__doc__, epilog="Other arguments go to pytest.", allow_abbrev=False
    )
    parser.add_argument("--all", action="store_true", help="install missing programs, and fail on any skip")
    parser.add_argument("--set-up-only", action="store_true", help="install what is needed, and run no test")
    for mode in MODES:
        parser.add_argument(f"--{mode}", action="store_true", help=f"run the {mode} mode alone")
    return parser.parse_known_args(arguments)


def install_node_packages() -> None:
    lock, installed = ROOT / "package-lock.json", ROOT / "node_modules" / ".package-lock.json"
    npm = programs.find("npm")
    if not npm or not lock.exists():
        return
    if installed.exists() and installed.stat().st_mtime >= lock.stat().st_mtime:
        return
    if subprocess.run([npm, "ci", "--no-audit", "--no-fund"], cwd=ROOT, stdout=sys.stderr).returncode:
        say("`npm ci` failed, so the tests that need its packages cannot pass.")


def environment_for(mode: str, stack: ExitStack) -> dict[str, str]:
    """Returns the environment of one mode.

    The caller's own DATABASE_URL and REDIS_URL are never used: they may hold real data.
    """
    env = {name: value for name, value in os.environ.items() if name not in {"DATABASE_URL", "REDIS_URL"}}
    env.pop("PYTHONDONTWRITEBYTECODE", None)  # Hundreds of processes would each compile the project.
    env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    if mode == "production":
        env["DATABASE_URL"] = stack.enter_context(Postgres()).url
        env["REDIS_URL"] = stack.enter_context(Redis()).url
        env["BELFRY_SECRET_KEY"] = secrets.token_urlsafe(48)
    return env


def run_side_by_side(modes: list[str], arguments: list[str]) -> dict[str, int]:
    """Runs the modes at the same time.

    The first mode writes to the terminal as it goes, and the second's output follows it.
    """
    folder = Path.cwd() if arguments and Path.cwd().is_relative_to(ROOT) else ROOT
    with ExitStack() as stack:
        environments = {mode: environment_for(mode, stack) for mode in modes}
        runs = {}
        for mode, env in environments.items():
            command = [sys.executable, "-m", "pytest", "-rfEs", "-o", f"cache_dir=.pytest_cache/{mode}"]
            output = None
            if runs:
                command.append("--without-once")
                output = stack.enter_context(tempfile.TemporaryFile())
            process = subprocess.Popen(
                [*command, *arguments], cwd=folder, env=env, stdout=output, stderr=output
            )
            reaper.watch(process.pid)
            runs[mode] = process, output
        for process, output in runs.values():
            wait_through_interrupts(process)
            reaper.forget(process.pid)
            if output:
                output.seek(0)
                shutil.copyfileobj(output, sys.stdout.buffer)
                sys.stdout.flush()
        return {mode: process.returncode for mode, (process, _) in runs.items()}


def wait_through_interrupts(process: subprocess.Popen[bytes]) -> None:
    """Waits for the process.

    Ctrl-C reaches pytest too, which needs its servers while it cleans up. A second one ends the wait.
    """
    try:
        process.wait()
    except KeyboardInterrupt:
        process.wait()


def exit_code(codes: list[int]) -> int:
    """Combines the modes' exit codes. A selection may hold no test for one mode, but not for every mode."""
    ran = [code for code in codes if code != pytest.ExitCode.NO_TESTS_COLLECTED]
    if not ran:
        return pytest.ExitCode.NO_TESTS_COLLECTED
    return next((code if code > 0 else 1 for code in ran if code), 0)


def main(arguments: list[str]) -> int:
    options, for_pytest = parse(arguments)
    modes = [mode for mode in MODES if getattr(options, mode)] or list(MODES)

    missing = programs.missing()
    if options.all and missing:
        programs.install(missing)
        missing = programs.missing()
    if required := [name for name in missing if options.all or (options.production and name in SERVERS)]:
        for name in required:
            say(f"Cannot run {programs.PROGRAMS[name].needed_by}: {programs.advice(name)}")
        return 1
    if SERVERS.intersection(missing):
        modes = ["embedded"]
    if options.all or not os.environ.get("BELFRY_VENV"):
        install_node_packages()
    if options.set_up_only:
        return 0

    codes = run_side_by_side(modes, ["--no-skips", *for_pytest] if options.all else for_pytest)

    outcomes = {pytest.ExitCode.OK: "passed", pytest.ExitCode.NO_TESTS_COLLECTED: "no tests selected"}
    for mode, code in codes.items():
        say(f"{mode}: {outcomes.get(code, 'FAILED')}")
    for name in missing:
        say(f"Skipped {programs.PROGRAMS[name].needed_by}: {programs.advice(name)}")
    return exit_code(list(codes.values()))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
