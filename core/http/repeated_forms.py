"""Makes every form of the site and the admin safe to send twice, as a double click or a reload does.

Django masks the CSRF token anew for each page that it renders. So the same token with the same fields is
the same form again. A form that did its work answers with a redirect, and a repeat gets that redirect
without reaching the view. Any other answer, such as errors or a preview, changed nothing and is not kept.
"""

import time
from contextlib import suppress
from typing import Any, TypeVar
from uuid import UUID

import orjson
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.urls import get_script_prefix
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from core.db.transactions import OUTAGES
from core.errors import Conflict, Problem, Unavailable
from core.http import thread_pools
from core.http.middleware import Respond
from core.http.responses import problem_response
from core.models import IdempotencyRecord
from core.text.jsontext import dumps

R = TypeVar("R", bound=HttpResponseBase)

LONGEST_WAIT = 10  # A repeat waits this many seconds for the first request.
_LOOK_EVERY = 0.05


def shown_once(response: R, *, then: str, note: str) -> R:
    """Marks the answer of a form that did its work and answers with a page.

    A repeat leads to `then`, and says `note`.
    """
    response.when_repeated = {"location": then, "note": note}  # type: ignore[attr-defined]
    return response


class RepeatedForms:
    def __init__(self, respond: Respond) -> None:
        self.respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.respond(request)
        if record := getattr(request, "claimed_form", None):
            _settle(record, response)
        return response

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        """Answers a repeat. It runs after the CSRF check, and before the view."""
        if not _is_covered(request):
            return None
        try:
            first = _claim(request)
        except Problem as problem:
            return problem_response(request, problem)
        except OUTAGES:
            return problem_response(request, Unavailable(retry_after=2))
        if first is None:
            return None
        messages.info(request, first["note"] or _("That was sent twice, and done once."))
        return HttpResponseRedirect(first["location"])


def _is_covered(request: HttpRequest) -> bool:
    """Returns whether a repeat of the request is caught.

    A script keeps its page, and may mean the same again. A repeated login must set its cookie again.
    """
    return (
        request.method == "POST"
        and not request.path_info.startswith("/api/")
        and not request.path_info.endswith("/login/")
        and "X-Fragment" not in request.headers
        and "csrfmiddlewaretoken" in request.POST
    )


def _claim(request: HttpRequest) -> dict[str, str] | None:
    """Returns the first request's outcome, or None if this one is to do the work."""
    digest, deadline = _digest(request), time.monotonic() + LONGEST_WAIT
    fields = {"caller": f"user:{request.user.pk or ''}", "body_digest": digest}
    record, is_new = IdempotencyRecord.objects.get_or_create(digest=digest, defaults=fields)
    if not (is_new or record.status):
        thread_pools.move_to(thread_pools.OTHER_SERVERS)
    while not (is_new or record.status):
        if time.monotonic() > deadline:
            raise Conflict(_("This was sent before, and may have worked. Check that before you try again."))
        time.sleep(_LOOK_EVERY)
        record, is_new = IdempotencyRecord.objects.get_or_create(digest=digest, defaults=fields)
    if is_new:
        request.claimed_form = digest  # type: ignore[attr-defined]
        return None
    return {"location": get_script_prefix(), "note": ""} | orjson.loads(record.answer)


def _settle(digest: UUID, response: HttpResponseBase) -> None:
    outcome, location = getattr(response, "when_repeated", None), response.get("Location", "")
    if outcome is None and location and "/login/?next=" not in location:
        outcome = {"location": location}
    record = IdempotencyRecord.objects.filter(digest=digest)
    # The view's answer matters more. A repeat of a form that is left unsettled is refused, and says why.
    with suppress(*OUTAGES):
        if outcome:
            record.update(status=response.status_code, answer=dumps(outcome).decode())
        else:
            record.delete()


def _digest(request: HttpRequest) -> UUID:
    """Digests the form with the secret key, since a field may hold a password."""
    files = [(name, file.name, file.size) for name, given in request.FILES.lists() for file in given]
    sent = ascii([request.get_full_path(), sorted(request.POST.lists()), files])
    return UUID(bytes=salted_hmac(__name__, sent, algorithm="sha256").digest()[:16])
