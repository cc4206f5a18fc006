"""The readiness check, and the answers for requests that no view takes."""

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse

from core.backends import redis
from core.db import sql
from core.errors import Forbidden, Invalid, NotFound, ServerFault, TooLarge, Unavailable
from core.http.responses import problem_response
from realtime import lifecycle


def ready(request: HttpRequest) -> HttpResponse:
    """Answers the readiness probe. Without Redis a server is slower, and still serves."""
    if lifecycle.stopping.is_set():
        raise Unavailable("This server is shutting down.", code="shutting_down")
    sql.fetch("SELECT 1 FROM realtime_epoch")
    return JsonResponse({"status": "degraded" if not settings.BELFRY_EMBEDDED and redis.is_down() else "ok"})


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return problem_response(request, TooLarge("The body is too large."))
    if isinstance(exception, DisallowedHost):
        return problem_response(
            request, Invalid("This host is not in BELFRY_ALLOWED_HOSTS.", code="unknown_host")
        )
    return problem_response(request, Invalid())


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem_response(request, Forbidden())


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem_response(request, NotFound())


def server_fault(request: HttpRequest) -> HttpResponse:
    return problem_response(request, ServerFault())
