"""Takes the GPS position out of videos, recordings, TIFFs and raw photos.

Metadata is overwritten where it lies. So no offset changes, and nothing is decoded or encoded.
"""

import mmap
import re
import shutil
import tempfile
from collections.abc import Callable
from typing import IO

from chat.services.locations import matroska, mp4, tiff
from chat.services.locations.content import Content

_FORMATS: list[tuple[re.Pattern[bytes], Callable[[Content], None]]] = [
    (re.compile(rb"....(ftyp|moov)|\0...(mdat|wide|free|skip|pnot)|....mdat", re.DOTALL), mp4.clear),
    (tiff.START, tiff.clear_file),
    (re.compile(rb"\x1a\x45\xdf\xa3"), matroska.clear),
    # Fujifilm's raw photos, JPEG XL and JPEG 2000, and Photoshop's files.
    (re.compile(rb"FUJIFILMCCD-RAW|\0\0\0\x0c(JXL |jP  )|8BPS\0"), tiff.clear_embedded),
]


def may_be_in(start: bytes) -> bool:
    return any(pattern.match(start) for pattern, _ in _FORMATS)


def removed_from(file: IO[bytes]) -> IO[bytes]:
    """Returns a temporary copy. It is changed on disk, so memory does not grow with the file."""
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    shutil.copyfileobj(file, copy)
    copy.flush()
    with mmap.mmap(copy.fileno(), 0) as data:
        clear = next(clear for pattern, clear in _FORMATS if pattern.match(data[:16]))
        clear(Content(data))
    copy.seek(0)
    return copy
