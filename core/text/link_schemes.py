"""Which links a caller may give for others to open."""

import re
from urllib.parse import urlsplit

from django.conf import settings

MAX_LENGTH = 2000
WEB = ("http", "https")

# Browsers drop control characters, and read a backslash as a slash.
_MISLEADING = re.compile(r"[\x00-\x1f\x7f\\]|^\s|^//")


def schemes() -> list[str]:
    return [*WEB, *settings.BELFRY_LINK_SCHEMES]


def clean(url: str, *, image: bool = False) -> str:
    """Raises ValueError. An image is fetched by a browser, so it cannot have an app's scheme."""
    own = [] if image else settings.BELFRY_LINK_SCHEMES
    kinds = ", ".join(["http(s)", *own])
    problem = ValueError(f"A link is {kinds}, or relative such as /posts/42.")
    try:
        parts = urlsplit(url)
    except ValueError:
        raise problem from None
    absolute = parts.hostname if parts.scheme in WEB else parts.scheme in own
    if _MISLEADING.search(url) or (parts.scheme and not absolute):
        raise problem
    return url


def clean_absolute(url: str) -> str:
    """Checks a link that is shown on other sites and in emails, and so must be a whole http(s) address."""
    try:
        if urlsplit(clean(url, image=True)).scheme:
            return url
    except ValueError:
        pass
    raise ValueError("Use a whole http(s) address, such as https://example.com/a.png.")
