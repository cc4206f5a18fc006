"""Pictures are stored without where, when and with what they were taken.

A small file can cost a decoder gigabytes or minutes, or crash it. So each picture is cleaned by
`chat.pictures` in a process of its own, which has limits. The pool for uploads bounds how many run at once.
"""

import logging
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.utils.translation import gettext as _

from chat import pictures
from chat.pictures.formats import START_LENGTH as START_LENGTH
from chat.pictures.formats import Limits, Refusal, format_of
from core.errors import Busy, Invalid, Problem, TooLarge

logger = logging.getLogger(__name__)

THUMBNAIL_TYPE = "image/webp"
_LONGEST_SIDE = 65_535  # Each row costs memory however short it is, and browsers show no longer picture.
_CPU_SECONDS = 20
_WAIT_SECONDS = 60
_BASE_MEMORY = 200_000_000
_MEMORY_PER_PIXEL = 16  # A WebP needs most: its decoder holds four copies.
_SUFFIXES = {"JPEG": ".jpg", "WEBP": ".webp"}
# The process gets what Python needs to start, and none of the secrets in the environment.
_INHERITED = ("PYTHON", "LD_", "DYLD_", "HOME")


class Picture(NamedTuple):
    content: bytes
    content_type: str
    thumbnail: bytes  # It is empty if the picture moves, or is small already.
    new_suffix: str  # It is empty unless the format has changed.


def is_picture(start: bytes) -> bool:
    return bool(format_of(start))


def clean(content: bytes) -> Picture:
    """Keeps the orientation, the colours, transparency and animation."""
    length, _newline, output = _run_program(content).partition(b"\n")
    cleaned, thumbnail = output[: int(length)], output[int(length) :]
    written_as = format_of(cleaned)
    new_suffix = "" if written_as == format_of(content) else _SUFFIXES[written_as]
    return Picture(cleaned, f"image/{written_as.lower()}", thumbnail, new_suffix)


def _run_program(content: bytes) -> bytes:
    limits = Limits(
        pixels=settings.BELFRY_CHAT_MAX_IMAGE_PIXELS,
        side=_LONGEST_SIDE,
        frames=settings.BELFRY_CHAT_MAX_IMAGE_FRAMES,
        stored_bytes=settings.BELFRY_MAX_UPLOAD_BYTES,
        memory_bytes=_BASE_MEMORY + _MEMORY_PER_PIXEL * settings.BELFRY_CHAT_MAX_IMAGE_PIXELS,
        cpu_seconds=_CPU_SECONDS,
    )
    environment = {name: value for name, value in os.environ.items() if name.startswith(_INHERITED)}
    try:
        return subprocess.run(
            [sys.executable, "-m", pictures.__name__, *map(str, limits)],
            input=content,
            capture_output=True,
            cwd=Path(pictures.__file__).parents[2],
            env=environment | {"MALLOC_ARENA_MAX": "1"},  # Or each thread would reserve 64 MB of the limit.
            timeout=_WAIT_SECONDS,
            start_new_session=True,  # Ctrl-C lets the server finish its requests, so it must not end this.
            check=True,
        ).stdout
    except subprocess.TimeoutExpired:  # It was within its CPU time, so the machine is overloaded.
        raise Busy(retry_after=5) from None
    except subprocess.CalledProcessError as failure:
        raise _problem(failure, limits) from None


def _problem(failure: subprocess.CalledProcessError, limits: Limits) -> Problem | RuntimeError:
    status = failure.returncode
    if status == Refusal.TOO_LARGE:
        return _too_large(
            _("At most %(pixels)s megapixels in all, %(side)s pixels on a side, and %(frames)s frames.")
            % {"pixels": f"{limits.pixels / 1e6:g}", "side": limits.side, "frames": limits.frames}
        )
    if status in {Refusal.TOO_COSTLY, -signal.SIGKILL, -signal.SIGXCPU}:
        return _too_large(
            _("This picture takes too much time or memory. Make it smaller, or send it in a ZIP file.")
        )
    if status == -signal.SIGTERM:  # The whole service is being stopped.
        return Busy(retry_after=5)
    if status < 0:
        logger.warning("A picture crashed its decoder, with signal %s.", -status)
    elif status != Refusal.DAMAGED:
        return RuntimeError(f"Cleaning a picture failed: {failure.stderr[-2000:].decode(errors='replace')}")
    problem = _("This picture is damaged. Save it anew, or send it in a ZIP file.")
    return Invalid.field("file", problem, code="damaged_image")


def _too_large(problem: str) -> TooLarge:
    return TooLarge(problem, code="image_too_large", fields={"file": [problem]})
