"""What the web process and the program both know. It imports no decoder."""

import re
from enum import IntEnum
from typing import NamedTuple

START_LENGTH = 48  # This many bytes tell a file's format.

# These formats cannot carry a script, which rules out SVG and PDF.
_STARTS = {
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "WEBP": rb"RIFF....WEBP",
    "AVIF": rb"....ftyp(m[is]f1(....){1,8})?avi[fs]",
    "HEIF": rb"....ftyp(he[iv][cxms]|m[is]f1)",
}


class Limits(NamedTuple):
    pixels: int
    side: int
    frames: int
    stored_bytes: int
    memory_bytes: int
    cpu_seconds: int


class Refusal(IntEnum):
    """The program's exit status. Python itself uses 1 and 2."""

    DAMAGED = 3
    TOO_LARGE = 4
    TOO_COSTLY = 5


class Refused(Exception):
    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal


def format_of(content: bytes) -> str:
    """Returns Pillow's name for the format, or an empty string if this is no picture."""
    return next((name for name, start in _STARTS.items() if re.match(start, content, re.DOTALL)), "")
