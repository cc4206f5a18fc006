"""MP4, MOV, M4A, 3GP and Canon's CR3. Each is a tree of boxes, and players skip a box of the type `free`."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from chat.services.locations import tiff, xmp
from chat.services.locations.content import Content, damaged

_METADATA = {b"udta", b"meta", b"uuid", b"XMP_", b"gps ", b"free", b"skip"}
# Tracks of sensor readings, in which action cameras and drones log their route.
_SENSOR_HANDLERS = {b"meta", b"camm", b"data"}
# A box for a position, or a tag that is named for one. A title or a cover may hold the same letters.
_LOCATION = re.compile(rb"\0(?s:.)(?:\xa9xyz|loci)|(?:mdta|name\0{4})(?:\w{1,12}\.){0,4}(?i:location|gps)")
_CANON_GPS = re.compile(rb"CMT4(II\*\0)")


class Box(NamedTuple):
    kind: bytes
    start: int
    body: int
    end: int


def clear(content: Content) -> None:
    file = Box(b"", 0, 0, content.size)
    if content.data[4:12] == b"ftypcrx ":  # A raw photo cannot be developed without its other metadata.
        for start, _ in content.spans(_CANON_GPS, 0, content.size):
            structure = tiff.Structure(content, start)
            structure.empty(structure.first)
        xmp.clear(content)
        return
    movies = list(_find(content, file, b"moov"))
    tracks = {track: _handler(content, track) for track in _find(content, file, b"moov", b"trak")}
    media = list(_find(content, file, b"mdat"))
    for track, handler in tracks.items():
        if handler in _SENSOR_HANDLERS:
            for start, size in chain(_chunks(content, track), _runs(content, file, track)):
                _erase_samples(content, media, start, min(start + size, content.size))
    # Cameras have many ways to write a position, so a video keeps no metadata. A song keeps its tags.
    is_video = b"vide" in tracks.values()
    for parent in (*tracks, *movies, file) if movies else ():
        for box in _children(content, parent):
            if box.kind in _METADATA and (is_video or any(content.spans(_LOCATION, box.body, box.end))):
                content.data[box.start + 4 : box.start + 8] = b"free"
                content.fill(box.body, box.end)
    # A cover picture may have a position too, as may a photo in a kind of HEIF that is not shown.
    tiff.clear_embedded(content)


def _erase_samples(content: Content, media: list[Box], start: int, end: int) -> None:
    """Samples lie in one of the boxes of `media`, unless the file was cut short before them."""
    if start < end:
        after = bisect_right(media, start, key=lambda box: box.body)
        if not after or end > media[after - 1].end:
            raise damaged()
        content.fill(start, end)


def _children(content: Content, parent: Box) -> Iterator[Box]:
    at = parent.body
    while at + 8 <= parent.end:
        size, body = content.number(at, 4) or parent.end - at, at + 8
        if size == 1:
            size, body = content.number(body, 8), body + 8
        if at + size < body:
            return
        yield Box(content.data[at + 4 : at + 8], at, body, min(at + size, parent.end))
        at += size


def _find(content: Content, parent: Box, kind: bytes, *deeper: bytes) -> Iterator[Box]:
    for box in _children(content, parent):
        if box.kind == kind:
            yield from _find(content, box, *deeper) if deeper else [box]


def _handler(content: Content, track: Box) -> bytes:
    found = _find(content, track, b"mdia", b"hdlr")
    return next((content.data[box.body + 8 : box.body + 12] for box in found), b"")


def _table(content: Content, box: Box, *, count_at: int, width: int) -> range:
    """Returns where each entry begins, for as many entries as fit in the box."""
    start = box.body + count_at + 4
    return range(start, min(start + width * content.number(start - 4, 4), box.end - width + 1), width)


def _chunks(content: Content, track: Box) -> Iterator[tuple[int, int]]:
    """Yields the offset and size of each run of the track's samples."""
    for tables in _find(content, track, b"mdia", b"minf", b"stbl"):
        boxes = {box.kind: box for box in _children(content, tables)}
        width, offsets = (8, boxes[b"co64"]) if b"co64" in boxes else (4, boxes.get(b"stco"))
        if not (offsets and b"stsc" in boxes and b"stsz" in boxes):
            continue
        chunks = _table(content, offsets, count_at=4, width=width)
        same_size = content.number(boxes[b"stsz"].body + 4, 4)
        sizes = _table(content, boxes[b"stsz"], count_at=8, width=4)
        # Each entry says from which chunk on, counted from 1, a chunk has how many samples.
        entries = _table(content, boxes[b"stsc"], count_at=4, width=12)
        changes = [(content.number(at, 4) - 1, content.number(at + 4, 4)) for at in entries]
        for (first, samples), (following, _) in pairwise([*changes, (len(chunks), 0)]):
            for chunk in chunks[first:following]:
                size = same_size * samples or sum(content.number(at, 4) for at in sizes[:samples])
                sizes = sizes[samples:]
                yield content.number(chunk, width), size


def _runs(content: Content, file: Box, track: Box) -> Iterator[tuple[int, int]]:
    """Yields the runs of samples in a file made of fragments. Flags say which fields a box has."""
    ids = {
        content.number(header.body + (20 if content.number(header.body, 1) else 12), 4)
        for header in _find(content, track, b"tkhd")
    }
    usual_sizes = {
        content.number(defaults.body + 4, 4): content.number(defaults.body + 16, 4)
        for defaults in _find(content, file, b"moov", b"mvex", b"trex")
    }
    for fragment in _find(content, file, b"moof"):
        end = fragment.start
        for part in _find(content, fragment, b"traf"):
            for header in _find(content, part, b"tfhd"):
                flags, track_id = content.number(header.body, 4), content.number(header.body + 4, 4)
                base = fragment.start if flags & 0x20000 else end
                if flags & 0x1:
                    base = content.number(header.body + 8, 8)
                size_at = header.body + 8 + 8 * (flags & 0x1) + 4 * (flags & 0xA).bit_count()
                usual = content.number(size_at, 4) if flags & 0x10 else usual_sizes.get(track_id, 0)
                end = base
                for run in _find(content, part, b"trun"):
                    offset, size = _run(content, run, usual)
                    start = end if offset is None else base + offset
                    end = start + size
                    if track_id in ids:
                        yield start, size


def _run(content: Content, run: Box, usual_size: int) -> tuple[int | None, int]:
    flags, samples = content.number(run.body, 4), content.number(run.body + 4, 4)
    offset = int.from_bytes(content.data[run.body + 8 : run.body + 12], signed=True) if flags & 0x1 else None
    if not flags & 0x200:
        return offset, samples * usual_size
    first = run.body + 8 + 4 * (flags & 0x105).bit_count()
    sizes = range(first, run.end, 4 * (flags & 0xF00).bit_count())[:samples]
    return offset, sum(content.number(at, 4) for at in sizes)
