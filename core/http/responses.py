"""A Problem as an HTTP answer: JSON for programs and a page for people."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from core.errors import Problem
from core.text.jsontext import dumps

_PROGRAM_PATHS = ("/api/", "/apps/", "/hooks/", "/healthz", "/readyz", "/metrics")


def problem_response(request: HttpRequest, problem: Problem) -> HttpResponse:
    if request.path_info.startswith(_PROGRAM_PATHS):
        return problem_json(problem)
    # It is rendered without the request, so that no context processor can reach for a database that is down.
    page = render_to_string("problem.html", {"problem": problem})
    return HttpResponse(page, status=problem.status, headers=problem.headers)


def problem_json(problem: Problem) -> HttpResponse:
    body = dumps({"error": problem.describe()})
    return HttpResponse(body, status=problem.status, headers=problem.headers, content_type="application/json")


def early_refusal(problem: Problem, *, origin: str) -> HttpResponse:
    """Makes an answer that passes no middleware. A page on another origin must still be able to read it."""
    response = problem_json(problem)
    if origin in settings.BELFRY_CORS_ORIGINS:
        response["Access-Control-Allow-Origin"] = origin
        response["Access-Control-Expose-Headers"] = "Retry-After"
    return response
