"""Keeps .venv in step with requirements/*.txt, using the standard library alone."""

import fcntl
import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import IO

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
LOCK = VENV / ".lock"
STATE = VENV / ".installed.json"


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def prepare(*groups: str) -> Path:
    """Returns a Python that has requirements/GROUP.txt installed for each group."""
    if given := os.environ.get("BELFRY_VENV"):
        python = Path(given).absolute() / "bin" / "python"
        if not python.exists():
            sys.exit(f"BELFRY_VENV names {given}, which has no bin/python. Correct it or unset it.")
        return python

    files = [ROOT / "requirements" / f"{group}.txt" for group in groups]
    if not _is_current(files):
        try:
            _install_alone(files)
        except KeyboardInterrupt:
            say("Interrupted. The next run starts the set-up again.")
            sys.exit(130)
    return PYTHON


def _state_after_installing(files: list[Path]) -> dict[str, str]:
    digests = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
    return {"folder": str(VENV), "python": os.path.realpath(PYTHON), **digests}


def _recorded_state() -> dict[str, str]:
    try:
        return json.loads(STATE.read_text())
    except (OSError, ValueError):
        return {}


def _is_current(files: list[Path]) -> bool:
    return PYTHON.exists() and _state_after_installing(files).items() <= _recorded_state().items()


def _install_alone(files: list[Path]) -> None:
    VENV.mkdir(exist_ok=True)
    with LOCK.open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say("Waiting for another process to finish setting up .venv")
            fcntl.flock(lock, fcntl.LOCK_EX)
        if not _is_current(files):
            _install(files, lock)


def _install(files: list[Path], lock: IO[str]) -> None:
    say("Installing the dependencies into .venv. This happens once, and again when they change.")
    sound = _is_current([])
    if STATE.exists() and not sound:
        # pip takes a half-written package for an installed one, and a moved environment or one whose
        # interpreter changed cannot be mended, so begin again.
        _empty_venv()
    STATE.write_text("{}")
    if not sound:
        _step(
            [sys.executable, "-m", "venv", VENV],
            lock,
            advice="Could not create .venv. On Debian and Ubuntu, first run: apt install python3-venv",
        )
    # Python compiles what it imports, which is a small part of what is installed.
    compiling = "--compile" if sys.dont_write_bytecode else "--no-compile"
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps", compiling]
    _step(
        [*pip, *(f"--requirement={file}" for file in files)],
        lock,
        advice="Could not install the dependencies. Deal with pip's error above, then run this again.",
    )
    STATE.write_text(json.dumps(_state_after_installing(files)))


def _empty_venv() -> None:
    for entry in set(VENV.iterdir()) - {LOCK, STATE}:
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        else:
            entry.unlink()


def _step(command: list[str | Path], lock: IO[str], *, advice: str) -> None:
    # The child shares the lock, so one that outlives this process still keeps the next run waiting.
    # Standard input and output belong to the command that the caller asked for.
    result = subprocess.run(
        command, cwd=VENV, stdin=subprocess.DEVNULL, stdout=sys.stderr, pass_fds=[lock.fileno()]
    )
    if result.returncode:
        sys.exit(advice)
