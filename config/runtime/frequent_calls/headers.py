"""The headers that the middleware gives to every answer of the API, learnt by asking the middleware."""

import functools
import io

from django.conf import settings
from django.core.exceptions import DisallowedHost, MiddlewareNotUsed
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpResponse
from django.utils.module_loading import import_string

from core.http.middleware import Respond

Headers = tuple[tuple[bytes, bytes], ...]

# The work of the first three is done for each call. The last would read all static files a second time.
_NOT_ASKED = {
    "core.http.middleware.request_id",
    "operations.middleware.log_requests",
    "operations.middleware.RequestMetrics",
    "whitenoise.middleware.WhiteNoiseMiddleware",
}


class CommonHeaders:
    def __init__(self) -> None:
        self._respond: Respond = lambda request: HttpResponse(content_type="application/json")
        for path in reversed(settings.MIDDLEWARE):
            if path not in _NOT_ASKED:
                try:
                    self._respond = import_string(path)(self._respond)
                except MiddlewareNotUsed:
                    continue
        self.get = functools.lru_cache(maxsize=256)(self._ask)

    def _ask(self, scheme: str, host: bytes, origin: bytes | None) -> Headers | None:
        """Returns None if the middleware would not let the request through."""
        headers = [(b"host", host)] if origin is None else [(b"host", host), (b"origin", origin)]
        scope = {"method": "GET", "scheme": scheme, "path": "/api/v1/", "headers": headers}
        try:
            response = self._respond(ASGIRequest(scope, io.BytesIO()))
        except DisallowedHost:
            return None
        del response["Content-Length"]
        found = tuple((name.encode("ascii"), value.encode("latin1")) for name, value in response.items())
        return found if response.status_code == 200 else None
