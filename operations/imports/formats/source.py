"""Reads a file as text, any number of times, whatever its compression and encoding."""

import codecs
import gzip
import io
import math
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

import charset_normalizer
from django.conf import settings

from operations.imports.formats.records import BadFile

CHUNK = 2**16
_KEPT_OF_LONG_LINE = 200

# This stands for bytes that the encoding does not have. No field may hold it, so their row is rejected.
UNDECODABLE = "\udcff"
codecs.register_error("belfry.mark", lambda error: (UNDECODABLE, error.end))  # type: ignore[attr-defined]

# Where a file can be read in several of these, the first counts.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_SAMPLE_BYTES = 2**18
# Field names are ASCII. A reading that has a NUL before any such text has the wrong width or byte order.
_READABLE = re.compile(r"[^\0]*?[\t-~]{2}|.?$")
_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook or a zip archive. Save the sheet as CSV, or unpack the archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook. Save the sheet as CSV",
    b"\xfd7zXZ": "compressed with xz. Unpack it first",
    b"\x28\xb5\x2f\xfd": "compressed with zstd. Unpack it first",
    b"SQLite format 3": "a database. Export the table as CSV",
}


class Source:
    def __init__(self, file: IO[bytes], encoding: str | None = None) -> None:
        self._file = file
        with self._bytes() as stream:
            sample = _sample(stream)
        for mark, what in _OTHER_FORMATS.items():
            if sample.startswith(mark):
                raise BadFile(f"This file is {what}.")
        self.encoding = encoding or _encoding_of(sample)

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """Opens the text from its start, with the line ends that the file has."""
        name = codecs.lookup(self.encoding).name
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


@contextmanager
def open_source(path: str, encoding: str | None = None) -> Iterator[Source]:
    """Opens the file to import.

    `-` is standard input. What cannot be read twice is first copied to a temporary file.
    """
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
    """Holds the start of a line that was too long to keep in memory."""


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


def _sample(stream: IO[bytes]) -> bytes:
    """Returns the file's start, and the first parts that are not ASCII, wherever they are."""
    sample = b""
    while len(sample) < _SAMPLE_BYTES and (part := stream.read(CHUNK)):
        # After four ASCII bytes, a character is complete in every encoding.
        while not part[-4:].isascii() and len(part) < 2 * CHUNK and (more := stream.read(4)):
            part += more
        if not (sample and part.isascii()):
            sample += part
    return sample


def _encoding_of(sample: bytes) -> str:
    # Rows of ids, punctuation and emoji are not prose, so no reading is dropped for looking untidy.
    matches = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=math.inf)
    names = {name for match in matches for name in match.could_be_from_charset}
    name = next((name for name in _ENCODINGS if name in names and _READABLE.match(sample.decode(name))), None)
    if name is None or (name == "cp1252" and _is_damaged_utf8(sample)):
        raise BadFile(
            "This file is not in UTF-8, UTF-16 or Windows-1252, or it mixes encodings. Name its encoding, "
            "as in --encoding utf-8. Then only the rows that do not fit it are rejected."
        )
    return name


def _is_damaged_utf8(sample: bytes) -> bool:
    """Returns whether the sample is UTF-8 with some damaged bytes.

    Such a file would import with every accent garbled. Windows-1252 is valid UTF-8 only by accident.
    """
    text = sample.decode(errors="replace")
    bad = text.count("\ufffd")
    return 20 * (len(text) - len(text.encode("ascii", "ignore")) - bad) >= bad
