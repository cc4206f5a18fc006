"""The command line. It exits 0 when it is done, 1 when `diff` finds a difference, and 2 on an error."""

import argparse
import difflib
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from belfry_client import models
from belfry_client.base import Json
from belfry_client.clients import Belfry
from belfry_client.errors import BelfryError
from belfry_client.type_files.folder import KINDS, BadFiles, Folder, files_of, key_of, paths_in

_TIMEOUT = 120  # The server checks every template of a push.


def main(arguments: Sequence[str]) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    url, api_key = os.environ.get("BELFRY_URL", ""), os.environ.get("BELFRY_API_KEY", "")
    if not (url.startswith(("http://", "https://")) and api_key):
        parser.error("Set BELFRY_URL, such as https://belfry.example.com, and BELFRY_API_KEY.")
    try:
        with Belfry(url, api_key, timeout=_TIMEOUT) as belfry:
            if options.action == "diff":
                return diff(belfry, options.folder)
            (pull if options.action == "pull" else push)(belfry, options.folder, prune=options.prune)
            return 0
    except BadFiles as error:
        _complain(*error.args, "Nothing was changed.")
    except (BelfryError, OSError) as error:
        _complain(str(error))
    return 2


def pull(belfry: Belfry, path: Path, *, prune: bool) -> None:
    stored = _stored(belfry)
    files = {
        path / name: text
        for kind in KINDS
        for key, definition in stored[kind].items()
        for name, text in files_of(kind, key, definition).items()
    }
    for kind in KINDS:
        (path / kind).mkdir(parents=True, exist_ok=True)
    for file, text in files.items():
        if not file.exists() or file.read_text(encoding="utf-8-sig", errors="replace") != text:
            file.write_text(text, encoding="utf-8", newline="\n")
            _say(f"Wrote {file}.")
    for file in paths_in(path):
        if file not in files and (key := key_of(file)):
            if prune or key in stored[file.parent.name]:
                file.unlink()
                _say(f"Removed {file}.")
            else:
                _say(f"{file} is not on the server. `pull --prune` removes it.")


def diff(belfry: Belfry, path: Path) -> int:
    changes = _change(belfry, Folder(path), _stored(belfry), prune=True, dry_run=True)
    for change in changes:
        _say(*_differences(change))
    return int(bool(changes))


def push(belfry: Belfry, path: Path, *, prune: bool) -> None:
    folder, stored = Folder(path), _stored(belfry)
    changes = _change(belfry, folder, stored, prune=prune, dry_run=False)
    for change in changes:
        done = "Added" if change.before is None else "Removed" if change.after is None else "Changed"
        _say(f"{done} {change.kind}/{change.key}.")
    if not changes:
        _say("Nothing to change.")
    for kind in () if prune else KINDS:
        for key in sorted(stored[kind].keys() - folder.definitions[kind].keys()):
            _say(f"{kind}/{key} is only on the server. `push --prune` removes it.")


def _stored(belfry: Belfry) -> dict[str, dict[str, Json]]:
    stored = belfry.definitions.get()
    return {"types": stored.types, "categories": stored.categories}


def _change(
    belfry: Belfry, folder: Folder, stored: dict[str, dict[str, Json]], *, prune: bool, dry_run: bool
) -> list[models.DefinitionChange]:
    """Sends only what differs, so that a large folder stays within the server's limit for a body."""
    wanted: dict[str, dict[str, Json | None]] = {}
    for kind, definitions in folder.definitions.items():
        wanted[kind] = dict.fromkeys(stored[kind].keys() - definitions.keys() if prune else ())
        for key, definition in definitions.items():
            if not _is_same(definition, stored[kind].get(key)):
                wanted[kind][key] = definition
    try:
        answer = belfry.definitions.update(
            types=wanted["types"], categories=wanted["categories"], dry_run=dry_run
        )
    except BelfryError as error:
        if not error.fields:
            raise
        raise BadFiles(
            *(folder.explain(name, problem) for name, found in error.fields.items() for problem in found)
        ) from None
    return answer.changes


def _is_same(written: object, stored: object) -> bool:
    """The ends of lines do not count, since git may change them. In Python alone, true would equal 1."""
    if isinstance(written, dict) and isinstance(stored, dict):
        return written.keys() == stored.keys() and all(
            _is_same(written[name], stored[name]) for name in stored
        )
    if isinstance(written, str) and isinstance(stored, str):
        return written in (stored, stored.replace("\r\n", "\n").replace("\r", "\n"))
    return type(written) is type(stored) and written == stored


def _differences(change: models.DefinitionChange) -> Iterator[str]:
    before, after = (files_of(change.kind, change.key, side) for side in (change.before, change.after))
    for name in before | after:
        old, new = (side[name].split("\n") if name in side else [] for side in (before, after))
        yield from difflib.unified_diff(old, new, f"server/{name}", f"folder/{name}", lineterm="")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m belfry_client")
    types = parser.add_subparsers(required=True, dest="command").add_parser(
        "types",
        help="keep types and categories as files",
        description="Keeps types and categories as files. It reads BELFRY_URL and BELFRY_API_KEY.",
    )
    actions = types.add_subparsers(required=True, dest="action")
    for name, purpose, pruning in (
        ("pull", "write the server's to the folder", "remove the files of those that the server lacks"),
        ("diff", "show how the folder differs from the server, and exit 1 if it does", None),
        ("push", "store the folder's on the server, all or nothing", "delete those that the folder lacks"),
    ):
        action = actions.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
        action.add_argument("folder", type=Path, metavar="FOLDER")
        if pruning:
            action.add_argument("--prune", action="store_true", help=f"also {pruning}")
    return parser


def _say(*lines: str) -> None:
    sys.stdout.writelines(f"{line}\n" for line in lines)


def _complain(*lines: str) -> None:
    sys.stderr.writelines(f"{line}\n" for line in lines)
