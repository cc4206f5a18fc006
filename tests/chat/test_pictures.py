import random
import struct
import subprocess
import sys
import zlib
from io import BytesIO

import pillow_heif
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import ExifTags, Image, ImageCms, ImageOps, ImageSequence, PngImagePlugin

from chat.services import attachments, images
from core.errors import Busy, Invalid, TooLarge

pillow_heif.register_heif_opener()
pytestmark = pytest.mark.once

MARK = b"Quokka"
XMP = b'<x:xmpmeta xmlns:x="adobe:ns:meta/">Quokka Street</x:xmpmeta>'
COLOURS = [(255, 0, 0), (0, 255, 0), (0, 0, 255)]


def taken(kind, *, size=(64, 32), frames=1, mode="RGB", **options):
    """As a phone held upright saves it: on its side, with a position and a make. Its left half is white."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, MARK.decode()
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (52.0, 31.0, 0.0)}
    text = PngImagePlugin.PngInfo()
    text.add_text("Location", MARK.decode())
    first, *rest = drawn = [Image.new("RGB", size, colour) for colour in COLOURS[:frames]]
    for frame in drawn:
        frame.paste("white", (0, 0, size[0] // 2, size[1]))
    if rest:
        options |= {"save_all": True, "append_images": rest, "duration": [100, 200, 300], "loop": 2}
    first.convert(mode).save(
        saved := BytesIO(), kind, exif=exif.tobytes(), xmp=XMP, comment=MARK, pnginfo=text, **options
    )
    assert MARK in saved.getvalue()
    return saved.getvalue()


def upright(content):
    return ImageOps.exif_transpose(Image.open(BytesIO(content))).convert("RGB")


def saved_as(kind, image, **options):
    image.save(saved := BytesIO(), kind, **options)
    return saved.getvalue()


def noise(size):
    return Image.frombytes("RGB", size, random.Random(1).randbytes(size[0] * size[1] * 3))


def chunk(name, body):
    return len(body).to_bytes(4) + name + body + zlib.crc32(name + body).to_bytes(4)


def on_screen(content):
    """Returns the colour in the middle, as an sRGB screen shows it."""
    image = Image.open(BytesIO(content))
    if profile := image.info.get("icc_profile"):
        image = ImageCms.profileToProfile(image, BytesIO(profile), ImageCms.createProfile("sRGB"))
    return image.getpixel((image.width // 2, image.height // 2))


def near(pixel, colour):
    return max(abs(a - b) for a, b in zip(pixel, colour, strict=True)) < 12


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        *((kind, {}) for kind in ("JPEG", "PNG", "GIF", "WEBP", "HEIF", "AVIF")),
        ("MPO", {"frames": 3}),
        ("JPEG", {"mode": "CMYK"}),
        ("JPEG", {"mode": "L", "progressive": True}),
        ("PNG", {"mode": "P", "transparency": 200}),
    ],
)
def test_a_picture_looks_the_same_and_says_nothing_else(kind, options):
    original = taken(kind, size=(1000, 400), **options)
    before = upright(original)

    picture = images.clean(original + MARK)

    for content, longest in [(picture.content, 1000), (picture.thumbnail, 768)]:
        after = upright(content)
        assert MARK not in content
        assert set(Image.open(BytesIO(content)).getexif()) <= {ExifTags.Base.Orientation}
        assert (max(after.size), after.width > after.height) == (longest, before.width > before.height)
        assert all(near(after.getpixel(at), before.getpixel(at)) for at in [(5, 5), (-5, -5)])
    converted = {"MPO": "jpeg", "HEIF": "jpeg", "AVIF": "webp"}
    assert picture.content_type == "image/" + converted.get(kind, kind.lower())


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP"])
def test_an_animation_keeps_its_frames_and_their_times(kind):
    picture = images.clean(taken(kind, frames=3))

    shown = Image.open(BytesIO(picture.content))
    frames = [
        (each.convert("RGB").getpixel((60, 5)), each.info["duration"])
        for each in ImageSequence.Iterator(shown)
    ]
    assert [duration for _, duration in frames] == [100, 200, 300]
    assert all(near(pixel, colour) for (pixel, _), colour in zip(frames, COLOURS, strict=True))
    assert shown.info["loop"] == 2
    assert (MARK in picture.content, picture.thumbnail) == (False, b"")


@pytest.mark.parametrize("brand", [b"avis", b"msf1"])
def test_an_animated_avif_becomes_a_webp_whatever_brand_it_names_first(brand):
    first, *rest = [Image.new("RGB", (64, 32), colour) for colour in COLOURS]
    first.save(saved := BytesIO(), "AVIF", save_all=True, append_images=rest, duration=[100, 200, 300])
    original = saved.getvalue()

    file = attachments.prepare(SimpleUploadedFile("a.avif", original[:8] + brand + original[12:]))

    assert (file.name, file.content_type) == ("a.webp", "image/webp")
    shown = [each.copy() for each in ImageSequence.Iterator(Image.open(BytesIO(file.read())))]
    assert [each.info["duration"] for each in shown] == [100, 200, 300]


def test_pixels_and_frames_are_limited_and_a_damaged_picture_is_refused(settings):
    whole = taken("JPEG", size=(600, 600))
    for cut in (whole[:-500], whole[:200]):
        with pytest.raises(Invalid, match="damaged"):
            images.clean(cut)
    settings.BELFRY_CHAT_MAX_IMAGE_PIXELS = 64 * 32 * 2
    images.clean(taken("GIF"))
    for content in (whole, taken("GIF", frames=3)):
        with pytest.raises(TooLarge):
            images.clean(content)
    settings.BELFRY_CHAT_MAX_IMAGE_FRAMES = 2
    with pytest.raises(TooLarge):
        images.clean(taken("GIF", size=(4, 4), frames=3))


@pytest.mark.parametrize(
    ("kind", "options"),
    [("JPEG", {"progressive": True}), ("PNG", {}), ("GIF", {}), ("WEBP", {"lossless": True}), ("WEBP", {})],
)
def test_a_picture_without_metadata_is_stored_byte_for_byte(kind, options):
    original = saved_as(kind, noise((65, 33)), **options)

    assert images.clean(original).content == original


def test_metadata_is_removed_from_between_scans_and_from_inside_frames():
    jpeg = saved_as("JPEG", noise((64, 64)), progressive=True)
    last_scan = jpeg.rindex(b"\xff\xda")
    assert images.clean(jpeg[:last_scan] + b"\xff\xed\0\x08" + MARK + jpeg[last_scan:]).content == jpeg

    webp = images.clean(taken("WEBP", frames=3)).content
    start, extra = webp.index(b"ANMF") + 4, b"note\6\0\0\0" + MARK
    length = int.from_bytes(webp[start : start + 4], "little")
    marked = bytearray(webp[: start + 4 + length] + extra + webp[start + 4 + length :])
    struct.pack_into("<I", marked, start, length + len(extra))
    struct.pack_into("<I", marked, 4, len(marked) - 8)
    assert images.clean(bytes(marked)).content == webp


def test_a_heic_keeps_its_transparency():
    image = Image.new("RGBA", (1000, 64))
    image.paste("red", (0, 0, 500, 64))

    picture = images.clean(saved_as("HEIF", image))

    assert (picture.content_type, picture.new_suffix) == ("image/webp", ".webp")
    for content in (picture.content, picture.thumbnail):
        shown = Image.open(BytesIO(content))
        assert near(shown.getpixel((5, 5)), (255, 0, 0, 255))
        assert shown.getpixel((-5, 5))[3] == 0


def test_a_heic_becomes_its_primary_picture():
    first, *rest = [Image.new("RGB", (64, 64), colour) for colour in COLOURS]

    picture = images.clean(saved_as("HEIF", first, save_all=True, append_images=rest, primary_index=1))

    assert near(upright(picture.content).getpixel((5, 5)), COLOURS[1])


def test_an_avif_is_turned_in_its_pixels_because_browsers_do_not_turn_a_webp():
    assert Image.open(BytesIO(images.clean(taken("AVIF")).content)).size == (32, 64)


@pytest.mark.parametrize(
    ("statement", "shown"),
    [
        (chunk(b"gAMA", (100_000).to_bytes(4)), (229, 168, 122)),
        (chunk(b"cICP", bytes([12, 13, 0, 1])), (215, 93, 31)),
        (
            chunk(b"gAMA", (45_455).to_bytes(4))
            + chunk(b"cHRM", struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)),
            (215, 93, 31),
        ),
    ],
    ids=["linear", "code-points", "chromaticities"],
)
def test_a_png_and_its_thumbnail_keep_what_their_colours_mean(statement, shown):
    plain = saved_as("PNG", Image.new("RGB", (1000, 16), (200, 100, 50)))
    original = plain[:33] + statement + plain[33:]

    picture = images.clean(original)

    assert picture.content == original
    assert near(on_screen(picture.thumbnail), shown)


@pytest.mark.parametrize("bits", [4, 16])
def test_the_thumbnail_of_a_grey_png_keeps_its_transparent_grey(bits):
    row = b"\0" + bytes(50 * bits) + b"\xff" * 50 * bits
    header = chunk(b"IHDR", struct.pack(">2I5B", 800, 8, bits, 0, 0, 0, 0))
    chunks = header + chunk(b"tRNS", (2**bits - 1).to_bytes(2)) + chunk(b"IDAT", zlib.compress(row * 8))

    thumbnail = Image.open(BytesIO(images.clean(b"\x89PNG\r\n\x1a\n" + chunks).thumbnail))

    assert (thumbnail.getpixel((5, 2))[3], thumbnail.getpixel((-5, 2))[3]) == (255, 0)


@pytest.mark.parametrize("kind", ["HEIF", "AVIF"])
def test_wide_colours_survive_a_conversion(kind):
    codes = {
        "color_primaries": 1,
        "transfer_characteristics": 13,
        "matrix_coefficients": 6,
        "full_range_flag": 1,
    }
    image = Image.new("RGB", (64, 64), (200, 100, 50))
    image.info["nclx_profile"] = codes
    display_p3 = saved_as(kind, image).replace(b"colrnclx\0\x01", b"colrnclx\0\x0c")

    assert near(on_screen(images.clean(display_p3).content), (215, 93, 31))


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_may_lack_its_end_marker_but_no_pixels(progressive):
    whole = taken("JPEG", progressive=progressive)

    picture = images.clean(whole[:-2] + MARK)

    assert MARK not in picture.content
    assert all(
        near(upright(picture.content).getpixel(at), upright(whole).getpixel(at)) for at in [(5, 5), (-5, -5)]
    )
    with pytest.raises(Invalid, match="damaged"):
        images.clean(saved_as("JPEG", noise((64, 64)), progressive=progressive)[:-100])


@pytest.mark.parametrize("stray", [b"\xff\x42\0\2", b"\xff\xe5\0\2video"])
def test_what_follows_a_jpeg_without_an_end_marker_is_not_kept_as_its_pixels(stray):
    assert MARK not in images.clean(taken("JPEG")[:-2] + MARK + stray + b"\xff\xd9").content


def test_a_picture_that_cannot_be_decoded_is_not_stored_with_its_comment():
    jpeg = saved_as("JPEG", noise((8, 8)), comment=MARK)

    with pytest.raises(Invalid, match="damaged"):
        images.clean(jpeg.replace(b"\xff\xc0\0\x11\x08", b"\xff\xc1\0\x11\x0c"))  # It has twelve bits.


def test_a_converted_picture_is_no_larger_than_an_upload_may_be(settings):
    original = saved_as("AVIF", noise((400, 200)), quality=20, speed=10)
    settings.BELFRY_MAX_UPLOAD_BYTES = len(original)

    content = images.clean(original).content

    width, height = upright(content).size
    assert len(content) <= len(original)
    assert (width > 100, round(width / height)) == (True, 2)


def test_a_very_thin_picture_is_refused():
    with pytest.raises(TooLarge, match="65535 pixels on a side"):
        images.clean(saved_as("PNG", Image.new("1", (1, 65_536))))


def test_a_picture_that_needs_too_much_memory_is_refused(monkeypatch):
    monkeypatch.setattr(images, "_MEMORY_PER_PIXEL", 0)
    header = chunk(b"IHDR", struct.pack(">2I5B", 7168, 7168, 8, 6, 0, 0, 0))

    images.clean(taken("PNG"))
    with pytest.raises(TooLarge, match="time or memory"):
        images.clean(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(100))))


def test_a_picture_that_needs_too_much_time_is_stopped(monkeypatch):
    jpeg = saved_as("JPEG", Image.new("L", (4000, 4000)), progressive=True)[:-2]
    endless = jpeg + jpeg[jpeg.rindex(b"\xff\xda") :] * 50_000 + b"\xff\xd9"

    monkeypatch.setattr(images, "_CPU_SECONDS", 1)
    with pytest.raises(TooLarge, match="time or memory"):
        images.clean(endless)
    monkeypatch.setattr(images, "_WAIT_SECONDS", 0.05)
    with pytest.raises(Busy):
        images.clean(endless)


def test_the_web_process_loads_no_decoder():
    program = "import sys, chat.services.images; sys.exit('PIL' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.django_db(transaction=True)  # closing a download gives up the connection
def test_a_heic_photo_arrives_as_a_jpeg_with_a_thumbnail(group, as_owner, as_member, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path

    def upload(content, **options):
        body = {"file": SimpleUploadedFile("IMG_1.HEIC", content)}
        return as_owner("post", f"/chats/{group['id']}/attachments", body, format="multipart", **options)

    photo = taken("HEIF", size=(1000, 400))
    file, unsent = upload(photo, headers={"Idempotency-Key": "k"}), upload(photo)
    assert upload(photo, headers={"Idempotency-Key": "k"}) == file
    as_member("get", file["thumbnail_url"], status=404)
    as_owner.say(group, attachments=[file["id"]])

    whole, small = (as_member.client.get(file[name]).getvalue() for name in ("url", "thumbnail_url"))
    assert (file["name"], file["content_type"], file["size"]) == ("IMG_1.jpg", "image/jpeg", len(whole))
    assert (upright(whole).size, upright(small).size) == ((400, 1000), (307, 768))
    assert upload(photo[:300], status=400)["error"]["code"] == "damaged_image"
    as_owner("delete", f"/attachments/{unsent['id']}")
    assert len([path for path in tmp_path.rglob("*") if path.is_file()]) == 2
