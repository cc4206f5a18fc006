"""Copies the parts of a JPEG, PNG, GIF or WebP that are needed to show it, and leaves out all others.

The compressed pixels are not touched. So the copy looks the same as the original, and is no larger.
"""

import re
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress

from PIL import ExifTags, Image

JPEG_END = b"\xff\xd9"
_EXIF = b"Exif\0\0"
# In a scan, 0xFF is followed by zero or by the number of a restart marker.
_JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd7\xff]")
_JPEG_SCAN = 0xDA
_JPEG_FRAMES_AND_TABLES = {*range(0xC0, 0xD0), 0xDB, 0xDC, 0xDD}
_JPEG_BETWEEN_SCANS = {0xC4, 0xCC, 0xD9, _JPEG_SCAN, 0xDB, 0xDC, 0xDD, *range(0xE0, 0xF0), 0xFE}
_PNG_PIXELS = {b"IHDR", b"PLTE", b"IDAT", b"tRNS", b"acTL", b"fcTL", b"fdAT"}
_PNG_LOOK = {b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"mDCV", b"cLLI", b"sBIT", b"bKGD", b"pHYs"}
_GIF_LOOK = (b"\x21\xf9", b"\x21\xff\x0bNETSCAPE2.0", b"\x21\xff\x0bANIMEXTS1.0", b"\x21\xff\x0bICCRGBG1012")
_WEBP_PIXELS = {b"VP8 ", b"VP8L", b"ALPH"}
_WEBP_HAS_EXIF, _WEBP_HAS_XMP = 0x08, 0x04


def orientation_only(exif: bytes) -> bytes:
    """Returns Exif data that says how to turn the picture, or nothing if it is upright."""
    given, kept = Image.Exif(), Image.Exif()
    with suppress(SyntaxError, ValueError, struct.error):  # Viewers ignore damaged Exif data too.
        given.load(exif)
        if (orientation := given.get(ExifTags.Base.Orientation, 1)) in range(2, 9):
            kept[ExifTags.Base.Orientation] = int(orientation)
            return kept.tobytes().removeprefix(_EXIF)
    return b""


def _jpeg(content: bytes) -> Iterator[bytes]:
    """What follows the first picture is a depth map, a video or the like, with metadata of its own."""
    yield content[:2]
    position, has_pixels = 2, False
    while (found := _JPEG_MARKER.search(content, position)) and found[0] != b"\xff\xd8":
        is_stray = found[0][1] not in _JPEG_BETWEEN_SCANS or content[position : found.start()].strip(
            b"\xff\0"
        )
        if has_pixels and is_stray:
            return  # The picture has no end marker, and these bytes only look like markers.
        if found[0] == JPEG_END:
            yield JPEG_END
            return
        marker, start = found[0][1], found.end()
        position = start + max(2, int.from_bytes(content[start : start + 2]))
        if marker == _JPEG_SCAN:
            following = _JPEG_MARKER.search(content, position)
            position = following.start() if following else len(content)
            has_pixels = True
            yield content[found.start() : position]
        elif body := _kept_of_segment(marker, content[start + 2 : position]):
            yield found[0] + (len(body) + 2).to_bytes(2) + body


def _kept_of_segment(marker: int, body: bytes) -> bytes:
    if marker in _JPEG_FRAMES_AND_TABLES or (marker == 0xE2 and body.startswith(b"ICC_PROFILE\0")):
        return body
    if marker == 0xE0 and body.startswith(b"JFIF\0"):
        return body[:12] + b"\0\0"  # A preview may show what was cropped away, so its size is set to zero.
    if marker == 0xEE and body.startswith(b"Adobe"):
        return body[:12]  # It says how the colours are encoded.
    if marker == 0xE1 and body.startswith(_EXIF) and (exif := orientation_only(body)):
        return _EXIF + exif
    return b""


def _png(content: bytes) -> Iterator[bytes]:
    yield content[:8]
    position = 8
    while position + 8 <= len(content):
        length, name = struct.unpack_from(">I4s", content, position)
        if name == b"IEND":
            break
        chunk = content[position : position + length + 12]
        position += len(chunk)
        is_intact = zlib.crc32(chunk[4:-4]).to_bytes(4) == chunk[-4:]
        if name in _PNG_PIXELS and not is_intact:
            raise ValueError("A chunk's checksum is wrong.")
        if is_intact and (name in _PNG_PIXELS or name in _PNG_LOOK):
            yield chunk
        elif name == b"eXIf" and (exif := orientation_only(chunk[8:-4])):
            yield _png_chunk(name, exif)
    yield _png_chunk(b"IEND", b"")


def _png_chunk(name: bytes, body: bytes) -> bytes:
    return len(body).to_bytes(4) + name + body + zlib.crc32(name + body).to_bytes(4)


def _gif(content: bytes) -> Iterator[bytes]:
    position = 13 + _palette_length(content[10])
    yield content[:position]
    while found := re.compile(rb"[!,;]").search(content, position):
        if found[0] == b";":
            break
        start, is_frame = found.start(), found[0] == b","
        position = start + (11 + _palette_length(content[start + 9]) if is_frame else 2)
        while position < len(content) and content[position]:
            position += content[position] + 1
        position += 1
        if is_frame or content.startswith(_GIF_LOOK, start):
            yield content[start:position]
    yield b";"


def _palette_length(flags: int) -> int:
    return 3 * 2 ** ((flags & 7) + 1) if flags & 0x80 else 0


def _webp(content: bytes) -> Iterator[bytes]:
    chunks = list(_riff_chunks(content[12 : 8 + int.from_bytes(content[4:8], "little")]))
    exif = orientation_only(dict(chunks).get(b"EXIF", b"")) if chunks[0][0] == b"VP8X" else b""
    kept = [b"WEBP"]
    for name, body in chunks:
        if name == b"VP8X":
            flags = body[0] & ~(_WEBP_HAS_EXIF | _WEBP_HAS_XMP) | (_WEBP_HAS_EXIF if exif else 0)
            kept.append(_riff_chunk(name, bytes([flags]) + body[1:10]))
        elif name == b"ANMF":
            pixels = (_riff_chunk(*chunk) for chunk in _riff_chunks(body[16:]) if chunk[0] in _WEBP_PIXELS)
            kept.append(_riff_chunk(name, body[:16] + b"".join(pixels)))
        elif name in _WEBP_PIXELS or name in {b"ICCP", b"ANIM"}:
            kept.append(_riff_chunk(name, body))
    if exif:
        kept.append(_riff_chunk(b"EXIF", exif))
    yield _riff_chunk(b"RIFF", b"".join(kept))


def _riff_chunks(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    position = 0
    while position + 8 <= len(content):
        name, length = struct.unpack_from("<4sI", content, position)
        yield name, content[position + 8 : position + 8 + length]
        position += 8 + length + length % 2


def _riff_chunk(name: bytes, body: bytes) -> bytes:
    return name + len(body).to_bytes(4, "little") + body + bytes(len(body) % 2)


NEEDED_PARTS: dict[str, Callable[[bytes], Iterator[bytes]]] = {
    "JPEG": _jpeg,
    "PNG": _png,
    "GIF": _gif,
    "WEBP": _webp,
}
