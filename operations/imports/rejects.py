"""The rows that did not go in, as a file that the same command reads."""

import csv
import itertools
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from operations.imports.formats.records import REASON, BadFile, Record
from operations.imports.formats.tables import guarded


class Rejects:
    """This file is made at the first rejected row.

    Unless it was named, it replaces no file: that may hold fixes.
    """

    def __init__(self, *, source: str, header: list[str] | None, path: Path | None) -> None:
        self.path: Path | None = None
        self._source, self._header, self._named = source, header, path
        self._file: IO[str] | None = None
        if path and path.exists() and os.path.exists(source) and path.samefile(source):
            raise BadFile("--rejects names the file that is being imported. Choose another.")
        if path and (path.is_dir() or not os.access(path.parent, os.W_OK)):
            raise BadFile(f"Cannot write {path}. Give --rejects a file in a folder that can be written.")

    def add(self, record: Record, reason: str) -> None:
        file = self._file or self._start()
        note = f"line {record.line}: {reason}"
        if self._header is not None:
            _write_row(file, [note, *record.raw])
        elif isinstance(record.raw, dict):
            file.write(json.dumps({REASON: note, **record.raw}, ensure_ascii=False) + "\n")
        else:
            file.write(record.raw + "\n")

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _start(self) -> IO[str]:
        for path in [self._named] if self._named else self._free_names():
            try:
                descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
                if path.is_file():
                    path.chmod(0o600)  # One that was there has kept its mode.
            except OSError:
                continue
            # Excel takes CSV for UTF-8 only with the mark. What could not be decoded is written as \udcff.
            encoding = "utf-8" if self._header is None else "utf-8-sig"
            self._file = open(descriptor, "w", encoding=encoding, errors="backslashreplace", newline="")  # noqa: SIM115
            self.path = path
            if self._header is not None:
                _write_row(self._file, [REASON, *self._header])
            return self._file
        raise BadFile("The rejected rows cannot be written. Name a place with --rejects, and run it again.")

    def _free_names(self) -> Iterator[Path]:
        """Yields names for the rejects file, beside the imported file and then in the working folder."""
        source = Path(self._source if os.path.isfile(self._source) else "import")
        stem = Path(source.name.removesuffix(".gz")).stem.partition(".rejects")[0]
        suffix = "jsonl" if self._header is None else "csv"
        for folder in (source.parent, Path()):
            numbers = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
            paths = (folder / f"{stem}.rejects{number}.{suffix}" for number in numbers)
            yield next(path for path in paths if not os.path.lexists(path))


def _write_row(file: IO[str], cells: list[str]) -> None:
    csv.writer(file, quoting=csv.QUOTE_ALL).writerow(map(guarded, cells))
