"""Matroska and WebM, into which converters copy a video's location as a tag."""

import re

from chat.services.locations.content import Content

_TAG_NAME = re.compile(rb"\x45\xa3")
# A tag's name, perhaps its language, and then its text, if that is a position such as +52.5163+013.3777/.
_POSITION = re.compile(
    rb"\x45\xa3.{1,32}?(?i:location).{0,40}?\x44\x87.{1,8}?([-+]\d[\d.]{1,20}[-+]\d[-+\d.]{1,40})",
    re.DOTALL,
)


def clear(content: Content) -> None:
    for span in content.spans_at(_TAG_NAME, _POSITION):
        content.fill(*span, b" ")
