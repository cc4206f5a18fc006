"""Decodes a picture to check it and to make its thumbnail, and converts HEIC and AVIF for browsers."""

import math
import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from typing import Any

import pillow_heif
from PIL import AvifImagePlugin, Image, ImageCms, ImageOps, ImageSequence

from chat.pictures import colours, metadata
from chat.pictures.formats import Limits, Refusal, Refused, format_of

_THUMBNAIL_SIDE = 768  # That is three pixels for each of the 256 that the messenger shows.
_LONGEST_SIDES = {"JPEG": 65_500, "WEBP": 16_383}
_QUALITIES = (90, 75)
_LARGEST_PROFILE = 64 * 1024
# These begin metadata, a JPEG's scan or comment, a PNG's or a WebP's pixels, and a video.
_REAL_PARTS = re.compile(rb"exif|xmp|[iz]txt|text|8BIM|\xff[\xda\xfe]|IDAT|VP8|ftyp", re.IGNORECASE)
_UNREADABLE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, LookupError, TypeError, struct.error)

# Each thread's stack counts against the limit on memory, and a picture should take one core at most.
pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False, decode_threads=1)
AvifImagePlugin.DEFAULT_MAX_THREADS = 1


def clean(content: bytes, limits: Limits) -> tuple[bytes, bytes]:
    """Returns the picture to store and its thumbnail, which is empty if it moves or is small already."""
    Image.MAX_IMAGE_PIXELS = limits.pixels
    try:
        if format_of(content) in metadata.NEEDED_PARTS:
            return _copy(content, limits)
        return _convert(content, limits)
    except Image.DecompressionBombError:
        raise Refused(Refusal.TOO_LARGE) from None
    except _UNREADABLE:
        if _only_starts_like_a_picture(content):
            return content, b""
        raise Refused(Refusal.DAMAGED) from None


def _only_starts_like_a_picture(content: bytes) -> bool:
    """Such a file has nothing to decode and nothing to remove."""
    if format_of(content) not in metadata.NEEDED_PARTS or _REAL_PARTS.search(content):
        return False
    try:
        _open(content)
    except (*_UNREADABLE, Image.DecompressionBombError) as error:
        return isinstance(error, Image.UnidentifiedImageError)
    return False


def _open(content: bytes) -> Image.Image:
    return Image.open(BytesIO(content), formats=[format_of(content)])


def _copy(original: bytes, limits: Limits) -> tuple[bytes, bytes]:
    content = b"".join(metadata.NEEDED_PARTS[format_of(original)](original))
    image = _open(content)
    _check_size(image, limits)
    if image.format == "JPEG" and not content.endswith(metadata.JPEG_END):
        # Only a decoder can tell where its pixels end, and metadata may follow them. So it is encoded anew.
        return _convert(_with_end_marker(content), limits)
    if getattr(image, "is_animated", False):
        for frame in _frames(image, limits):
            frame.load()
        return content, b""
    is_small = max(image.size) <= _THUMBNAIL_SIDE
    image.draft(None, (2 * _THUMBNAIL_SIDE, 2 * _THUMBNAIL_SIDE))  # A JPEG is decoded at a smaller size.
    image.load()
    if is_small:
        return content, b""
    profile, gamma = colours.profile_of(image, content), colours.gamma_of(image, content)
    if image.format == "PNG" and image.mode == "L":
        _widen_clear_grey(image, bits=content[24])
    image = _in_eight_bits(image)
    if gamma:
        image = colours.without_gamma(image, gamma)
    return content, _thumbnail(image, profile)


def _widen_clear_grey(image: Image.Image, bits: int) -> None:
    """Pillow widens greys of two or four bits to eight, but not the number of the transparent one."""
    if 0 < image.info.get("transparency", 0) < 2**bits:
        image.info["transparency"] *= 255 // (2**bits - 1)


def _with_end_marker(jpeg: bytes) -> bytes:
    """If pixels are missing too, the decoder takes them from whatever follows, and that shows."""
    jpeg = jpeg.rstrip(b"\xff")
    ended, padded = (jpeg + filler + metadata.JPEG_END for filler in (b"", bytes(range(254, 0, -1))))
    if zlib.crc32(_open(ended).tobytes()) != zlib.crc32(_open(padded).tobytes()):
        raise Refused(Refusal.DAMAGED)
    return ended


def _convert(content: bytes, limits: Limits) -> tuple[bytes, bytes]:
    image = _open(content)
    _check_size(image, limits)
    profile = colours.profile_of(image, content)
    is_avif = image.format == "AVIF"
    # A HEIC opens at its primary picture. Its others are the rest of a burst, depth maps and the like.
    frames = [_upright(_in_eight_bits(frame)) for frame in (_frames(image, limits) if is_avif else [image])]
    del image  # This frees the decoder's memory for the encoder.
    frames, profile = [_in_rgb(frame, profile) for frame in frames], _still_needed(profile)
    is_clear = frames[0].mode == "RGBA" and frames[0].getchannel("A").getextrema() != (255, 255)
    converted = _fitted(frames, "WEBP" if is_avif or is_clear else "JPEG", profile, limits.stored_bytes)
    needs_thumbnail = len(frames) == 1 and max(frames[0].size) > _THUMBNAIL_SIDE
    return converted, _thumbnail(frames[0], profile) if needs_thumbnail else b""


def _check_size(image: Image.Image, limits: Limits) -> None:
    if image.width * image.height > limits.pixels or max(image.size) > limits.side:
        raise Refused(Refusal.TOO_LARGE)


def _frames(image: Image.Image, limits: Limits) -> Iterator[Image.Image]:
    """Each frame is counted before it is decoded."""
    pixels = 0
    for count, frame in enumerate(ImageSequence.Iterator(image), 1):
        _check_size(frame, limits)
        pixels += frame.width * frame.height
        if pixels > limits.pixels or count > limits.frames:
            raise Refused(Refusal.TOO_LARGE)
        yield frame


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """Returns the picture in a mode that can be scaled smoothly, with its transparency as a channel."""
    if image.mode.startswith("I;16"):
        wide, clear = image.convert("I"), image.info.pop("transparency", None)
        image = wide.point([value >> 8 for value in range(65536)], "L")
        if clear is not None:
            image.putalpha(wide.point([255 * (value != clear) for value in range(65536)], "L"))
    if image.mode == "CMYK":
        return image
    mode = "L" if image.mode in {"1", "L", "LA"} else "RGB"
    mode += "A" if image.has_transparency_data else ""
    return image if image.mode == mode else image.convert(mode)


def _upright(image: Image.Image) -> Image.Image:
    """Browsers do not turn a WebP as its Exif data says, so the pixels are turned."""
    upright = image.copy()
    upright.info = {"exif": metadata.orientation_only(image.info.get("exif") or b"")}
    upright.info["duration"] = image.info.get("duration", 0)
    ImageOps.exif_transpose(upright, in_place=True)
    return upright


def _still_needed(profile: bytes | None) -> bytes | None:
    """Returns the profile if an RGB picture can carry it. `_in_rgb` applies any other to the pixels."""
    return profile if profile and profile[16:20] == b"RGB " and len(profile) <= _LARGEST_PROFILE else None


def _in_rgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if profile and not _still_needed(profile):
        with suppress(ImageCms.PyCMSError):  # Viewers ignore a damaged profile too.
            opaque, srgb = image.convert(image.mode.removesuffix("A")), ImageCms.createProfile("sRGB")
            if applied := ImageCms.profileToProfile(opaque, BytesIO(profile), srgb, outputMode="RGB"):
                if mode == "RGBA":
                    applied.putalpha(image.getchannel("A"))
                applied.info, image = image.info, applied
    return image if image.mode == mode else image.convert(mode)


def _fitted(frames: list[Image.Image], written_as: str, profile: bytes | None, most_bytes: int) -> bytes:
    """A picture that comes out too large first loses some quality, and then pixels."""
    scale = min(1, _LONGEST_SIDES[written_as] / max(frames[0].size))
    for quality in (*_QUALITIES, *[_QUALITIES[-1]] * 3):
        size = (max(1, int(frames[0].width * scale)), max(1, int(frames[0].height * scale)))
        scaled = frames if scale == 1 else [frame.resize(size) for frame in frames]
        content = _encoded(scaled, written_as, profile, quality=quality, method=1)
        if len(content) <= most_bytes:
            return content
        if quality == _QUALITIES[-1]:
            scale *= 0.9 * math.sqrt(most_bytes / len(content))
    raise Refused(Refusal.TOO_COSTLY)


def _thumbnail(image: Image.Image, profile: bytes | None) -> bytes:
    image.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE))
    return _encoded([_in_rgb(_upright(image), profile)], "WEBP", _still_needed(profile))


def _encoded(frames: list[Image.Image], written_as: str, profile: bytes | None, **options: Any) -> bytes:
    first, *rest = frames
    if rest:
        durations = [frame.info["duration"] for frame in frames]
        options |= {"save_all": True, "append_images": rest, "duration": durations}
    if written_as == "JPEG" and first.mode != "RGB":
        first = first.convert("RGB")
    first.save(written := BytesIO(), written_as, icc_profile=profile, **options)
    return written.getvalue()
