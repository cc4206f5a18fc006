"""TIFF, which is also the structure of Exif and of most raw photos."""

import re
from typing import Literal

from chat.services.locations import xmp
from chat.services.locations.content import Content, damaged

# TIFF and BigTIFF in both byte orders, and the raw photos of Olympus and Panasonic.
START = re.compile(rb"II[*+U]\0|MM\0[*+]|IIR[OS]\x08\0|MMOR\0\0")
# Exif inside something else: a JPEG preview, a box of JPEG XL or JPEG 2000, or a resource of Photoshop.
_EXIF = [
    re.compile(before + rb"(II\*\0|MM\0\*)", re.DOTALL)
    for before in (rb"Exif\0\0(?:\0\0)?", rb"JpgTiffExif->JP2", rb"8BIM\x04[\x22\x23]\0\0....")
]
_GPS = 34853
_GPS_TAGS = {*range(64), 59932}  # Exif defines the first 32, and Windows pads with the last.
_MAX_GPS_VALUE = 64 * 1024  # bytes, as for all of the Exif in a JPEG
_LEADING_TO_DIRECTORIES = {330, 34665}  # further pictures, and Exif
# The bytes of one value, by the number of its type. Other types have 1.
_SIZES = {3: 2, 4: 4, 5: 8, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4, 16: 8, 17: 8, 18: 8}


def clear_file(content: Content) -> None:
    Structure(content, 0).clear()
    clear_embedded(content)


def clear_embedded(content: Content) -> None:
    """Clears positions from Exif and XMP, wherever in the file they are."""
    for pattern in _EXIF:
        for start, _ in content.spans(pattern, 0, content.size):
            Structure(content, start).clear()
    xmp.clear(content)


class Structure:
    """Directories of tags, whose offsets count from the header at `base`."""

    def __init__(self, content: Content, base: int) -> None:
        self._content, self._base = content, base
        self._order: Literal["big", "little"] = "little" if content.data[base : base + 1] == b"I" else "big"
        is_big = self._number(2, 2) == ord("+")
        self._word, self._count_size = (8, 8) if is_big else (4, 2)
        self._entry_size = 4 + 2 * self._word
        self.first = self._number(self._word, self._word)

    def clear(self) -> None:
        waiting, seen = [self.first], {0}
        while waiting:
            if (directory := waiting.pop()) in seen:
                continue
            seen.add(directory)
            entries = self._entries(directory)
            for entry in entries:
                if (tag := self._number(entry, 2)) == _GPS:
                    for gps in self._offsets(entry):
                        self.empty(gps)
                elif tag in _LEADING_TO_DIRECTORIES:
                    waiting += self._offsets(entry)
            waiting.append(self._number(entries.stop, self._word))

    def empty(self, directory: int) -> None:
        """Leaves a directory with no tags, and none of their values."""
        entries = self._entries(directory)
        if not all(map(self._is_gps_tag, entries)):  # An editor has moved the directory, and kept its offset.
            raise damaged()
        for entry in entries:
            self._erase(self._values(entry))
        if entries:
            self._erase(range(directory, entries.stop))

    def _is_gps_tag(self, entry: int) -> bool:
        values = self._values(entry)
        has_type = 1 <= self._number(entry + 2, 2) <= max(_SIZES)
        is_short = values.stop - values.start <= _MAX_GPS_VALUE
        return self._number(entry, 2) in _GPS_TAGS and has_type and is_short

    def _entries(self, directory: int) -> range:
        start = directory + self._count_size
        count = self._number(directory, self._count_size) if directory else 0
        fitting = max(self._content.size - self._base - start, 0) // self._entry_size
        return range(start, start + min(count, fitting) * self._entry_size, self._entry_size)

    def _values(self, entry: int) -> range:
        """Returns where each of a tag's values begins. Those that fit are in the entry itself."""
        size = _SIZES.get(self._number(entry + 2, 2), 1)
        length, start = size * self._number(entry + 4, self._word), entry + 4 + self._word
        if length > self._word:
            start = self._number(start, self._word)
        return range(start, min(start + length, self._content.size - self._base), size)

    def _offsets(self, entry: int) -> list[int]:
        values = self._values(entry)
        return [self._number(at, values.step) for at in values]

    def _erase(self, span: range) -> None:
        self._content.fill(self._base + span.start, self._base + span.stop)

    def _number(self, at: int, length: int) -> int:
        return self._content.number(self._base + at, length, self._order)
