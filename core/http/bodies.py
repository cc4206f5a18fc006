"""Limits on request bodies while they arrive, which is before anybody knows who is calling."""

import re
import time
from collections import Counter

from django.conf import settings

from core.errors import Busy, TooLarge
from core.http import addresses
from core.throttling import limits

# Larger ones need a login, wait on disk, and are answered on threads of their own.
SMALL_BYTES = 64 * 1024
MAX_HEADER_BYTES = 64 * 1024
# A client that is still sending when a refusal comes may see a reset instead. So it gets seconds to finish.
DISCARD_FOR = 2
_FORM_OVERHEAD_BYTES = 64 * 1024

# A send's attachments come on top of the largest body. Base64 with line breaks is under half as long again.
MAX_ATTACHED_BYTES = 10 * 1024 * 1024
ROUTES_WITH_ATTACHMENTS = ("/api/v1/notifications", "/api/v1/notifications/batch")
_SPACE_FOR_ATTACHMENTS = MAX_ATTACHED_BYTES * 3 // 2
_ATTACHED = re.compile(rb'"content"\s*:\s*"[\w+/=\\]*+"')


def too_large(limit: int) -> TooLarge:
    problem = f"At most {limit} bytes."
    return TooLarge(f"The body is too large. {problem}", fields={"body": [problem]})


def size_of_base64(body: bytes) -> int:
    """Returns how much of a JSON body is the content of attachments, without parsing it."""
    return sum(found.end() - found.start() for found in _ATTACHED.finditer(body))


class Meter:
    """This meters one request body. Only the event loop's thread may use it."""

    _held: Counter[str] = Counter()  # This counts bytes, by address.
    _held_in_all = 0

    def __init__(self, *, address: str, content_type: bytes, may_attach: bool = False) -> None:
        self.is_upload = content_type.lower().startswith(b"multipart/")
        self.size = 0
        self._extra = _FORM_OVERHEAD_BYTES if self.is_upload else _SPACE_FOR_ATTACHMENTS if may_attach else 0
        self._address = addresses.for_limits(address)
        self._deadline = time.monotonic() + settings.BELFRY_REQUEST_TIMEOUT

    @property
    def seconds_left(self) -> float:
        """Returns how long the body may still take.

        Each byte earns more, but never more than the timeout, so a quick start buys no long silence.
        """
        return max(0, self._deadline - time.monotonic())

    def add(self, size: int, *, is_last: bool) -> None:
        """Raises TooLarge or Busy. A body that arrives in one piece holds nothing up, and is never Busy."""
        self._deadline = min(
            self._deadline + size / settings.BELFRY_MIN_BODY_RATE,
            time.monotonic() + settings.BELFRY_REQUEST_TIMEOUT,
        )
        self._hold(size)
        limit = settings.BELFRY_MAX_UPLOAD_BYTES if self.is_upload else settings.BELFRY_MAX_BODY_BYTES
        if self.size > limit + self._extra:
            raise too_large(limit)
        most = max(settings.BELFRY_MAX_PENDING_BYTES, 4 * (limit if self.is_upload else limit + self._extra))
        if not is_last and (Meter._held_in_all > most or 2 * self._held[self._address] > most):
            limits.hits.labels("pending_bodies").inc()
            raise Busy("Too many large requests are under way. Try again shortly.", retry_after=5)

    def release(self) -> None:
        self._hold(-self.size)

    def _hold(self, size: int) -> None:
        self.size += size
        Meter._held_in_all += size
        self._held[self._address] += size
        if not self._held[self._address]:
            del self._held[self._address]
