import logging
import re
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.request import split_domain_port
from django.http.response import HttpResponseBase

from core.db.transactions import OUTAGES
from core.errors import Invalid, Problem, Unavailable
from core.http import request_id as request_ids
from core.http.responses import problem_response
from core.text.jsontext import UNSTORABLE_TEXT

logger = logging.getLogger(__name__)

Respond = Callable[[HttpRequest], HttpResponseBase]

_LOOPBACK_NAME = re.compile(r"(.+\.)?localhost|127(\.\d+){3}|\[::1\]")
_NOT_PAGES = ("/api/v1/", "/api/schema", "/apps/", "/users/", "/hooks/", "/readyz", "/metrics")
_WITHOUT_SLASH = re.compile(r"(/api/.+|/hooks/.+|/readyz|/metrics)/", re.DOTALL)


def probes_from_any_host(respond: Respond) -> Respond:
    """Lets probes use any Host header.

    A load balancer or a scraper calls a server by its address, which BELFRY_ALLOWED_HOSTS cannot list.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path_info.rstrip("/") in {"/readyz", "/metrics"}:
            request.META["HTTP_HOST"] = settings.ALLOWED_HOSTS[0].lstrip(".").replace("*", "localhost")
        return respond(request)

    return middleware


def https_for_pages(respond: Respond) -> Respond:
    """Sends browsers to HTTPS, except on loopback names, where cookies then work without it too.

    A cookie that is set over HTTPS never travels without it, whatever the mode.
    Programs are never redirected: a backend would lose its POST, and a probe would fail.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.is_secure():
            return _with_cookies(respond(request), secure=True)
        if not settings.SECURE_SSL_REDIRECT:
            return respond(request)
        if _LOOPBACK_NAME.fullmatch(split_domain_port(request.get_host())[0]):
            return _with_cookies(respond(request), secure=False)
        if request.path_info.startswith(_NOT_PAGES):
            return respond(request)
        if request.headers.get("X-Forwarded-Proto") == "https":
            logger.warning(
                "%s forwards HTTPS but is not in BELFRY_TRUSTED_PROXIES, so pages redirect in a loop.",
                request.META.get("REMOTE_ADDR"),
            )
        return HttpResponseRedirect(f"https://{request.get_host()}{request.get_full_path()}", status=308)

    return middleware


def _with_cookies(response: HttpResponseBase, *, secure: bool) -> HttpResponseBase:
    for cookie in response.cookies.values():
        cookie["secure"] = secure or ""
    return response


def request_id(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        with request_ids.using(request_ids.given_or_new(request.META.get("HTTP_X_REQUEST_ID", ""))):
            request.id = request_ids.current()  # type: ignore[attr-defined]
            response = respond(request)
            response["X-Request-ID"] = request_ids.current()
        return response

    return middleware


def optional_trailing_slash(respond: Respond) -> Respond:
    """A redirect would lose a POST's body, so the API's paths are routed as if they had no slash."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if match := _WITHOUT_SLASH.fullmatch(request.path_info):
            request.path_info = match[1]
        return respond(request)

    return middleware


class BadRequestsAndOutages:
    """Gives every view, pages and the admin included, the same answer to a Problem or a lost database."""

    def __init__(self, respond: Respond) -> None:
        self.respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if "\x00" in request.path_info or "%00" in request.META.get("QUERY_STRING", ""):
            return problem_response(request, Invalid.field("url", UNSTORABLE_TEXT))
        return self.respond(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OUTAGES):
            error = outage_problem(error)
        return problem_response(request, error) if isinstance(error, Problem) else None


def outage_problem(error: Exception) -> Unavailable:
    logger.warning("The database failed a request: %s", error)
    return Unavailable(retry_after=2)
