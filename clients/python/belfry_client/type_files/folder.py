"""The files of a folder, and the definitions that they hold.

categories/billing.json
types/invoice.json
types/invoice.html       its email's HTML, and invoice.txt its text
types/invoice@de.html    the same for a translation
"""

import copy
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from belfry_client.base import Json
from belfry_client.type_files.json_lines import lines_of

KINDS = ("categories", "types")

_BODIES = {"html": "html", "txt": "text"}  # It has the field of an email, by the suffix of its file.
_NAME = re.compile(r"(?P<key>[a-z][a-z0-9_.-]*)(?:@(?P<language>[\w-]+))?\.(?P<suffix>json|html|txt)")
_LINE_IN_TEMPLATE = re.compile(r"On line (\d+): ")


class BadFiles(Exception):
    """Its arguments are the problems, each of which starts with a file and a line."""


def files_of(kind: str, key: str, definition: Json | None) -> dict[str, str]:
    """Returns the text of each file, by its path in the folder. The same definition gives the same text."""
    if definition is None:
        return {}
    rest, files = copy.deepcopy(definition), {}
    translated = {f"{key}@{tag}": words for tag, words in rest.get("translations", {}).items()}
    for stem, words in ({key: rest} | translated).items():
        for suffix, field in _BODIES.items():
            has_body = isinstance(words, dict) and field in (words.get("email") or {})
            if has_body and _NAME.fullmatch(name := f"{stem}.{suffix}"):
                files[f"{kind}/{name}"] = re.sub("\r\n?", "\n", words["email"].pop(field))
    if not _NAME.fullmatch(name := f"{key}.json"):
        raise BadFiles(f"{kind}: The key {key!r} cannot be the name of a file.")
    return {f"{kind}/{name}": json.dumps(rest, ensure_ascii=False, indent=2, sort_keys=True) + "\n", **files}


def paths_in(folder: Path) -> Iterator[Path]:
    """Leaves out hidden files, and the backups of editors."""
    for kind in KINDS:
        for path in sorted((folder / kind).glob("*")):
            if not (path.name.startswith(".") or path.name.endswith("~")):
                yield path


def key_of(path: Path) -> str | None:
    """Returns the key to which a file belongs, or None if it is no file of a definition."""
    name = _NAME.fullmatch(path.name)
    if not name or (name["language"] if name["suffix"] == "json" else path.parent.name != "types"):
        return None
    return name["key"]


class Folder:
    """The definitions in a folder, which also knows where each field was written."""

    def __init__(self, path: Path) -> None:
        """Raises BadFiles, with the problems of all files."""
        if not any((path / kind).is_dir() for kind in KINDS):
            raise BadFiles(f"{path}: It has neither types/ nor categories/. `types pull` makes them.")
        self.path = path
        self.definitions: dict[str, dict[str, Json]] = {kind: {} for kind in KINDS}
        self._lines: dict[tuple[str, str], dict[str, int]] = {}
        self._bodies: dict[tuple[str, str], Path] = {}  # It has each one's file, by key and field.
        problems = []
        for file in sorted(paths_in(path), key=lambda file: file.suffix != ".json"):
            try:
                self._add(file)
            except json.JSONDecodeError as error:
                problems.append(f"{file}:{error.lineno}: This is not valid JSON: {error.msg}.")
            except UnicodeDecodeError as error:
                line = error.object[: error.start].count(b"\n") + 1
                problems.append(f"{file}:{line}: Save this file as UTF-8.")
            except (OSError, RecursionError, ValueError) as error:
                problems.append(f"{file}:1: {error}")
        if problems:
            raise BadFiles(*problems)

    def explain(self, name: str, problem: str) -> str:
        """Words a refusal of the server, whose field has a name such as `types/invoice/email.subject`."""
        if name.count("/") < 2:
            return f"{self.path}: {name}: {problem}"
        kind, key, field = name.split("/", 2)
        if kind == "types" and (body := self._bodies.get((key, field))):
            said = _LINE_IN_TEMPLATE.match(problem)
            return f"{body}:{said[1]}: {problem[said.end() :]}" if said else f"{body}:1: {problem}"
        lines, nearest = self._lines.get((kind, key), {}), field
        while nearest and nearest not in lines:
            nearest = nearest.rpartition(".")[0]
        return f"{self.path / kind / key}.json:{lines.get(nearest, 1)}: {field}: {problem}"

    def _add(self, file: Path) -> None:
        if (key := key_of(file)) is None:
            raise ValueError(
                "Name a file KEY.json, with the key in lower case. A type may also have KEY.html, KEY.txt "
                "and KEY@LANGUAGE.html. Keep other files outside this folder."
            )
        kind, text = file.parent.name, file.read_text(encoding="utf-8-sig")
        if "\0" in text:
            raise ValueError("Save this file as UTF-8.")
        if file.suffix != ".json":
            self._add_body(key, file, text)
            return
        definition = json.loads(text)
        if not isinstance(definition, dict):
            raise ValueError('Write one JSON object, such as {"label": "Invoices"}.')
        self._lines[kind, key] = lines_of(text)
        self.definitions[kind][key] = definition

    def _add_body(self, key: str, file: Path, text: str) -> None:
        if key not in self.definitions["types"]:
            if not file.with_name(f"{key}.json").exists():
                raise ValueError(f"There is no {key}.json beside it.")
            return  # That file's own problem is reported.
        language, field = file.stem.partition("@")[2], _BODIES[file.suffix[1:]]
        path = [*(["translations", language] if language else []), "email"]
        email: Any = self.definitions["types"][key]
        for name in path:
            email = email.get(name) if isinstance(email, dict) else None
        if not isinstance(email, dict):
            raise ValueError(f"It needs {'.'.join(path)}.subject in {key}.json.")
        if field in email:
            raise ValueError(f"{key}.json has {'.'.join(path)}.{field} too. Keep one of the two.")
        email[field] = text
        self._bodies[key, ".".join([*path, field])] = file
