"""Parsing costs CPU for each byte. So a stranger's body must be small, and a user pays for a large one."""

from django.http import HttpRequest

from core.errors import TooLarge
from core.http import bodies
from core.throttling import limits, rates

_BYTES_A_TOKEN = 8 * 1024


def is_large(request: HttpRequest) -> bool:
    return _size(request) > bodies.SMALL_BYTES


def needs_login() -> TooLarge:
    problem = f"At most {bodies.SMALL_BYTES} bytes without a login."
    return TooLarge(f"The body is too large. {problem}", fields={"body": [problem]})


def spend_for_user(request: HttpRequest, user_id: str) -> None:
    """Spends one call from the user's general limit, and more for a large body, unless it is an upload."""
    limit, is_upload = rates.user(), request.META.get("CONTENT_TYPE", "").startswith("multipart/")
    cost = 1 if is_upload or not is_large(request) else _size(request) // _BYTES_A_TOKEN
    limits.spend(limit, user_id, min(cost, limit.burst))


def _size(request: HttpRequest) -> int:
    """Returns the size of the body. The server has checked the header against the body, or has set it."""
    length = str(request.META.get("CONTENT_LENGTH", ""))
    return int(length) if length.isdecimal() else 0
