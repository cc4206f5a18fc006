"""Middleware for the site's pages."""

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils import timezone, translation
from django.utils.cache import patch_vary_headers

from accounts.models import User
from core.db.transactions import OUTAGES
from core.errors import Unavailable
from core.http.middleware import Respond
from core.http.responses import problem_response
from core.text.languages import accepted, language_for

# Avatars and the pictures of notifications are on the adopter's own hosts.
_POLICY = (
    "default-src 'self'; img-src 'self' data: blob: https: http:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
# Swagger UI styles its elements inline. Its scripts are files, like everyone's.
_API_DOCS_POLICY = f"{_POLICY}; style-src 'self' 'unsafe-inline'"

_NOT_PAGES = ("/api/", "/readyz", "/metrics")


def content_security_policy(respond: Respond) -> Respond:
    """Adds the Content-Security-Policy header. A view that sets a policy of its own keeps it."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = respond(request)
        is_docs = request.path_info.rstrip("/") == "/api/docs"
        response.setdefault("Content-Security-Policy", _API_DOCS_POLICY if is_docs else _POLICY)
        return response

    return middleware


def readers_locale(respond: Respond) -> Respond:
    """Pages use the language and time zone of the reader's profile, and a visitor's browser language."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path_info.startswith(_NOT_PAGES):
            return respond(request)
        try:
            reader = request.user if isinstance(request.user, User) else None
        except OUTAGES:
            return problem_response(request, Unavailable(retry_after=2))
        tags = [reader.locale] if reader else accepted(request.headers.get("Accept-Language", ""))
        with (
            translation.override(language_for(*tags)),
            timezone.override(reader.timezone if reader else None),
        ):
            response = respond(request)
        if reader:
            # This keeps the Back button from showing a stale count or, after a logout, private pages.
            response.setdefault("Cache-Control", "private, no-store")
        else:
            patch_vary_headers(response, ["Accept-Language"])
        return response

    return middleware
