"""Pictures are written anew, without where, when and with what they were taken."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from typing import Any, NamedTuple

import pillow_heif
from django.conf import settings
from django.utils.translation import gettext as _
from PIL import ExifTags, Image, ImageOps, ImageSequence, JpegImagePlugin

from core.errors import Invalid, TooLarge

THUMBNAIL_TYPE = "image/webp"
_THUMBNAIL_SIDE = 768  # pixels: three for each of the 256 that the messenger shows
_QUALITY = 90
START_LENGTH = 48  # bytes that tell a file's format

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


class _Format(NamedTuple):
    start: re.Pattern[bytes]
    read_as: str
    written_as: str
    new_suffix: str = ""


# Formats that cannot carry a script, which rules out SVG and PDF. Most browsers cannot show HEIC.
# AVIF is only read: Pillow's encoder can crash the process on an animation that has metadata.
_FORMATS = [
    _Format(re.compile(rb"\x89PNG\r\n\x1a\n"), "PNG", "PNG"),
    _Format(re.compile(rb"\xff\xd8\xff"), "JPEG", "JPEG"),
    _Format(re.compile(rb"GIF8[79]a"), "GIF", "GIF"),
    _Format(re.compile(rb"RIFF....WEBP", re.DOTALL), "WEBP", "WEBP"),
    _Format(re.compile(rb"....ftyp(m[is]f1(....){1,8})?avi[fs]", re.DOTALL), "AVIF", "WEBP", ".webp"),
    _Format(re.compile(rb"....ftyp(he[iv][cxms]|m[is]f1)", re.DOTALL), "HEIF", "JPEG", ".jpg"),
]
_METADATA = re.compile(rb"exif|xmp|[iz]txt|text|8BIM", re.IGNORECASE)
_NEEDED_TO_SHOW = ("icc_profile", "transparency", "duration", "loop", "default_image")
_UNREADABLE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, IndexError)


class Picture(NamedTuple):
    content: bytes
    content_type: str
    thumbnail: bytes = b""  # none if it moves, or is small already
    new_suffix: str = ""  # if its format has changed


def is_picture(start: bytes) -> bool:
    return any(known.start.match(start) for known in _FORMATS)


def clean(content: bytes) -> Picture:
    """Keeps the orientation, the colours, transparency and animation."""
    kind = next(known for known in _FORMATS if known.start.match(content))
    content_type = f"image/{kind.written_as.lower()}"
    try:
        with Image.open(BytesIO(content), formats=[kind.read_as]) as image:
            return Picture(*_rewrite(image, kind), new_suffix=kind.new_suffix)
    except Image.DecompressionBombError:
        raise _too_large() from None
    except Image.UnidentifiedImageError:
        if kind.read_as == kind.written_as and not _METADATA.search(content):
            return Picture(content, content_type)  # it only starts like one: nothing to decode or to remove
        raise _damaged() from None
    except _UNREADABLE:
        raise _damaged() from None


def _rewrite(image: Image.Image, kind: _Format) -> tuple[bytes, str, bytes]:
    # A JPEG's or a HEIC's further frames are depth maps and the like, with metadata of their own.
    first, *rest = islice(_frames(image), 1 if kind.written_as == "JPEG" else None)
    options: dict[str, Any] = {"icc_profile": first.info.get("icc_profile")}
    if (orientation := image.getexif().get(ExifTags.Base.Orientation)) in range(2, 9):
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = orientation
        options["exif"] = first.info["exif"] = exif.tobytes()
    if isinstance(image, JpegImagePlugin.JpegImageFile):  # with its own tables it loses next to nothing
        options |= {"qtables": image.quantization, "subsampling": JpegImagePlugin.get_sampling(image)}
    elif kind.read_as == "HEIF":
        first, options["quality"] = first.convert("RGB"), _QUALITY
    elif kind.written_as == "WEBP":
        options["quality"] = _QUALITY
    if rest:
        moving = rest if first.info.get("default_image") else [first, *rest]  # an APNG's cover is no frame
        durations = [frame.info.get("duration", 0) for frame in moving]
        options |= {"save_all": True, "append_images": rest, "duration": durations, **_repeats(first, kind)}
    content = _encoded(first, kind.written_as, **options)
    return content, f"image/{kind.written_as.lower()}", b"" if rest else _thumbnail(first)


def _frames(image: Image.Image) -> Iterator[Image.Image]:
    """Each frame is counted before it is decoded."""
    pixels = 0
    for count, frame in enumerate(ImageSequence.Iterator(image), 1):
        pixels += frame.width * frame.height
        if pixels > settings.BELFRY_CHAT_MAX_IMAGE_PIXELS or count > settings.BELFRY_CHAT_MAX_IMAGE_FRAMES:
            raise _too_large()
        bare = frame.copy()
        bare.info = {name: frame.info[name] for name in _NEEDED_TO_SHOW if name in frame.info}
        yield bare


def _repeats(first: Image.Image, kind: _Format) -> dict[str, Any]:
    """The frames were read whole, so each must replace the one before."""
    loop = {"loop": first.info["loop"]} if "loop" in first.info else {}
    return loop | ({"disposal": 2} if kind.written_as == "GIF" and first.has_transparency_data else {})


def _thumbnail(image: Image.Image) -> bytes:
    if max(image.size) <= _THUMBNAIL_SIDE:
        return b""
    profile = image.info.get("icc_profile") if image.mode in {"RGB", "RGBA", "P"} else None
    if image.mode.startswith("I;16"):
        image = image.point(lambda value: value / 256)
    if image.mode != (mode := "RGBA" if image.has_transparency_data else "RGB"):
        image = image.convert(mode)
    image.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE))
    return _encoded(ImageOps.exif_transpose(image), "WEBP", icc_profile=profile)


def _encoded(image: Image.Image, written_as: str, **options: Any) -> bytes:
    image.save(written := BytesIO(), written_as, **options)
    return written.getvalue()


def _too_large() -> TooLarge:
    problem = _("A picture has at most %(pixels)s megapixels in all, and %(frames)s frames.") % {
        "pixels": f"{settings.BELFRY_CHAT_MAX_IMAGE_PIXELS / 1e6:g}",
        "frames": settings.BELFRY_CHAT_MAX_IMAGE_FRAMES,
    }
    return TooLarge(problem, code="image_too_large", fields={"file": [problem]})


def _damaged() -> Invalid:
    problem = _("This picture is damaged. Save it anew, or send it in a ZIP file.")
    return Invalid.field("file", problem, code="damaged_image")
