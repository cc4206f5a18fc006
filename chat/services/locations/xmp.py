"""XMP, the metadata in XML that editors add to any format."""

import re

from chat.services.locations.content import Content

_NAME = re.compile(rb":(?:GPS|Gps|Latitude|Longt?itude)")
# The value of an attribute or an element such as exif:GPSLatitude, or a drone's GpsLongitude.
_POSITION = re.compile(
    rb":(?:G(?:PS|ps)[A-Za-z]{1,30}|Latitude|Longt?itude)"
    rb"(?:=\"([^\"<]{1,200})\"|='([^'<]{1,200})'|>([^<]{1,200})</)"
)


def clear(content: Content) -> None:
    """Spaces keep the XML well formed, and so keep the rest of it, such as a raw photo's edits."""
    for span in content.spans_at(_NAME, _POSITION):
        content.fill(*span, b" ")
