"""A file's bytes as text, whatever its compression and encoding. It can be read any number of times."""

import codecs
import gzip
import io
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from django.conf import settings

from operations.imports.formats.records import BadFile

CHUNK = 2**16
_KEPT_OF_LONG_LINE = 200

# Stands for bytes that the encoding does not have. No field may hold it, so their row is rejected.
UNDECODABLE = "\udcff"
codecs.register_error("belfry.mark", lambda error: (UNDECODABLE, error.end))  # type: ignore[attr-defined]

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook or a zip archive. Save the sheet as CSV, or unpack the archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook. Save the sheet as CSV",
    b"\xfd7zXZ": "compressed with xz. Unpack it first",
    b"\x28\xb5\x2f\xfd": "compressed with zstd. Unpack it first",
    b"SQLite format 3": "a database. Export the table as CSV",
}
_BEYOND_ASCII = re.compile(f"[^\x00-\x7f{UNDECODABLE}]")


class Source:
    def __init__(self, file: IO[bytes], encoding: str | None = None) -> None:
        self._file = file
        with self._bytes() as stream:
            start = stream.read(4096)
        for mark, what in _OTHER_FORMATS.items():
            if start.startswith(mark):
                raise BadFile(f"This file is {what}.")
        self.encoding = encoding or _evident_encoding(start) or self._likely_encoding()

    @contextmanager
    def text(self, encoding: str | None = None) -> Iterator[IO[str]]:
        """From the start, with the line ends that the file has."""
        name = codecs.lookup(encoding or self.encoding).name
        with self._bytes() as stream:
            text = io.TextIOWrapper(
                stream, "utf-8-sig" if name == "utf-8" else name, "belfry.mark", newline=""
            )
            try:
                yield text
            except UnicodeError as error:
                raise BadFile(f"This file is not in {name}: {error}") from None
            finally:
                if not text.closed:
                    text.detach()

    @contextmanager
    def _bytes(self) -> Iterator[Any]:
        self._file.seek(0)
        zipped = self._file.read(2) == b"\x1f\x8b"
        self._file.seek(0)
        try:
            yield gzip.GzipFile(fileobj=self._file, mode="rb") if zipped else self._file
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise BadFile(f"This gzip file is damaged or cut short: {error}") from None

    def _likely_encoding(self) -> str:
        """A few bad bytes in UTF-8 spoil their own rows, and do not make it another encoding."""
        good = bad = 0
        with self.text("utf-8") as text:
            while chunk := text.read(CHUNK):
                if not chunk.isascii():
                    good += _BEYOND_ASCII.subn("", chunk)[1]
                    bad += chunk.count(UNDECODABLE)
        # Windows-1252 text is valid UTF-8 only by rare accident.
        return "windows-1252" if bad > 20 * good else "utf-8"


@contextmanager
def open_source(path: str, encoding: str | None = None) -> Iterator[Source]:
    """`-` is standard input. What cannot be read twice is first copied to a temporary file."""
    with ExitStack() as stack:
        try:
            file: IO[bytes] = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
            if not file.seekable():
                copy = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(file, copy)
                file = copy
        except OSError as error:
            raise BadFile(f"Cannot read {path}: {error.strerror}.") from None
        yield Source(file, encoding)


class LongLine(str):
    """The start of a line that was too long to hold in memory."""


def too_long() -> str:
    limit = settings.BELFRY_IMPORT_ROW_LENGTH
    return f"This row has more than {limit:,} characters. Shorten it, or raise BELFRY_IMPORT_ROW_LENGTH."


def lines_of(text: IO[str]) -> Iterator[str]:
    limit = settings.BELFRY_IMPORT_ROW_LENGTH
    line = text.readline(limit + 1)
    while line:
        if len(line) <= limit:
            yield line
            line = text.readline(limit + 1)
            continue
        yield LongLine(line[:_KEPT_OF_LONG_LINE])
        while line and not line.endswith(("\r", "\n")):
            line = text.readline(CHUNK)
        cut_after_cr, line = line.endswith("\r"), text.readline(limit + 1)
        if cut_after_cr and line == "\n":
            line = text.readline(limit + 1)


def _evident_encoding(start: bytes) -> str | None:
    for mark, name in _MARKS.items():
        if start.startswith(mark):
            return name
    for name, high_bytes in (("utf-16-le", start[1:64:2]), ("utf-16-be", start[0:64:2])):
        if high_bytes.count(0) > len(high_bytes) / 2:
            return name
    return None
