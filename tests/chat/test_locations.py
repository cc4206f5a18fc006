"""Videos, TIFFs and the like lose their position, and nothing that is needed to show them."""

import struct
from contextlib import suppress
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image

from chat.services import locations
from core.errors import Invalid

pytestmark = pytest.mark.once

POSITION = b"+52.5163+013.3777/"
XMP = b'<x exif:GPSLatitude="52.5163N" crs:Exposure="1"><exif:GPSLongitude>13.3777E</exif:GPSLongitude></x>'
FRAMES = b"the frames of the video"


def cleaned(content):
    assert locations.may_be_in(content[:48])
    with locations.removed_from(BytesIO(content)) as copy:
        return copy.read()


def box(kind, *parts):
    body = b"".join(struct.pack(">I", part) if isinstance(part, int) else part for part in parts)
    return struct.pack(">I4s", 8 + len(body), kind) + body


def track(number, handler, *tables, metadata=b""):
    media = box(b"mdia", box(b"hdlr", 0, 0, handler), box(b"minf", box(b"stbl", *tables)))
    return box(b"trak", box(b"tkhd", 0, 0, 0, number), media, metadata)


def movie(*parts, data=FRAMES, handler=b"vide", after=b""):
    """Its data begins at offset 24."""
    return box(b"ftyp", b"isom", 0) + box(b"mdat", data) + box(b"moov", track(1, handler), *parts) + after


def photo(written_as, **options):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 1
    exif[ExifTags.IFD.GPSInfo] = {
        ExifTags.GPS.GPSLatitude: (52.0, 30.0, 58.0),
        ExifTags.GPS.GPSMapDatum: "52.5163",
    }
    Image.linear_gradient("L").save(written := BytesIO(), written_as, exif=exif.tobytes(), **options)
    return written.getvalue()


SENSOR_TABLES = [box(b"stsc", 0, 1, 1, 2, 1), box(b"stsz", 0, 0, 2, 10, 8), box(b"stco", 0, 1, 24)]
FRAGMENT = box(b"moof", box(b"traf", box(b"tfhd", 0x1, 2, 0, 24), box(b"trun", 0x301, 2, 0, 1, 10, 1, 8)))
CARRIERS = {
    "android": movie(box(b"udta", box(b"\xa9xyz", POSITION))),
    "iphone": movie(box(b"meta", box(b"ilst", box(b"data", POSITION)))),
    "track": movie(track(2, b"soun", metadata=box(b"udta", box(b"loci", POSITION)))),
    "xmp": movie(after=box(b"uuid", XMP)),
    "leftover": movie(after=box(b"free", POSITION)),
    "sensors": movie(track(2, b"meta", *SENSOR_TABLES), data=POSITION + FRAMES),
    "fragments": movie(track(2, b"camm"), data=POSITION + FRAMES, after=FRAGMENT),
    "voice memo": movie(box(b"udta", box(b"\xa9xyz", POSITION)), handler=b"soun"),
    "named tag": movie(
        box(b"meta", box(b"keys", box(b"mdta", b"com.apple.quicktime.location.ISO6709")), POSITION),
        handler=b"soun",
    ),
    "cut short": movie(box(b"udta", box(b"\xa9xyz", POSITION, 0)))[:-2],
    "matroska": b"\x1a\x45\xdf\xa3" + FRAMES + b"\x45\xa3\x88LOCATION\x44\x87\x92" + POSITION,
    "raw": b"FUJIFILMCCD-RAW " + photo("JPEG") + XMP + FRAMES,
    "cr3": box(b"ftyp", b"crx ")
    + box(b"CMT4", b"II*\0", struct.pack("<IHHHIII", 8, 1, 2, 2, 18, 26, 0), POSITION)
    + FRAMES,
}


@pytest.mark.parametrize("content", CARRIERS.values(), ids=CARRIERS)
def test_position_goes_and_the_frames_stay_where_they_are(content):
    assert b"52.5163" in content

    after = cleaned(content)

    assert (b"52.5163" in after, b"13.3777" in after) == (False, False)
    assert (len(after), after.index(FRAMES)) == (len(content), content.index(FRAMES))


@pytest.mark.parametrize("options", [{}, {"big_tiff": True}])
def test_tiff_keeps_its_pixels_and_its_other_metadata(options):
    content = photo("TIFF", **options) + XMP
    assert Image.open(BytesIO(content)).getexif().get_ifd(ExifTags.IFD.GPSInfo)

    image = Image.open(BytesIO(after := cleaned(content)))

    assert (image.getexif().get_ifd(ExifTags.IFD.GPSInfo), b"52.5163" in after) == ({}, False)
    assert (image.tobytes(), b'crs:Exposure="1"' in after) == (Image.linear_gradient("L").tobytes(), True)


def test_song_keeps_its_tags():
    tags = box(b"\xa9nam", b"On Location, at High Velocity"), box(b"covr", b"\xff\xd8 any gPs bytes")
    song = movie(box(b"udta", *tags), handler=b"soun")

    assert cleaned(song) == song


def test_tiff_whose_gps_offset_points_at_its_pixels_is_refused():
    directory = struct.pack("<IHHHIII", 8, 1, ExifTags.IFD.GPSInfo, 4, 1, 100, 0)

    with pytest.raises(Invalid, match="damaged"):
        cleaned(b"II*\0" + directory + bytes(range(256)) * 100)


@pytest.mark.parametrize("offset", [0, 30, 60])
def test_video_whose_sensor_readings_lie_outside_its_media_is_refused(offset):
    tables = [*SENSOR_TABLES[:2], box(b"stco", 0, 1, offset)]

    with pytest.raises(Invalid, match="damaged"):
        cleaned(movie(track(2, b"meta", *tables)))


@pytest.mark.parametrize(("start", "lead"), [(b"\x1a\x45\xdf\xa3", b"\x45\xa3"), (b"8BPS\0", b":GPSa>")])
def test_near_matches_count_towards_the_limit(start, lead):
    with pytest.raises(Invalid, match="intricate"):
        cleaned(start + lead * 250_000)


def test_file_that_would_take_too_long_is_refused():
    overlapping = [
        box(b"stsc", 0, 1, 1, 1, 1),
        box(b"stsz", 0, 2**31, 1),
        box(b"stco", 0, 50_000, *[2**18] * 50_000),
    ]

    with pytest.raises(Invalid, match="ZIP"):
        cleaned(movie(track(2, b"meta", *overlapping), data=b"", after=box(b"mdat", bytes(2**20))))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.sampled_from([*CARRIERS.values(), photo("TIFF")[:400], photo("TIFF", big_tiff=True)[:600]]), st.data()
)
def test_damage_causes_no_error_but_a_refusal(whole, data):
    content = bytearray(whole)
    for at in data.draw(st.lists(st.integers(16, min(len(whole), 400) - 1), max_size=8)):
        content[at] = data.draw(st.sampled_from([0, 1, 8, 127, 255]))

    with suppress(Invalid):
        assert len(cleaned(bytes(content))) == len(whole)


@pytest.mark.django_db(transaction=True)  # closing a download gives up the connection
def test_uploaded_video_is_downloaded_without_its_position(group, as_owner, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    body = {"file": SimpleUploadedFile("IMG_1.MOV", CARRIERS["iphone"])}

    file = as_owner("post", f"/chats/{group['id']}/attachments", body, format="multipart")

    download = as_owner.client.get(file["url"]).getvalue()
    assert (file["name"], file["size"]) == ("IMG_1.MOV", len(CARRIERS["iphone"]))
    assert (FRAMES in download, POSITION in download) == (True, False)
