from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from accounts import logins
from accounts.auth import body_limits, login_list
from accounts.models import User
from core.db.transactions import OUTAGES
from core.errors import Problem, Unavailable
from core.http.middleware import Respond
from core.http.responses import problem_response

_NOT_FORMS = ("/api/v1/", "/apps/", "/hooks/email/sendgrid/")


def list_sessions(respond: Respond) -> Respond:
    """Keeps the user's list of logins up to date.

    A session changes when it begins, and when it outlasts a new password or a logout of the others. It then
    gets a new key. A script's request with the old key may be answered later, and Django would delete the new
    cookie. So only a page or a logout deletes it.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response, session = respond(request), request.session
        if session.modified and session.session_key and isinstance(request.user, User):
            credential = logins.session_credential(session, request.user)
            if credential.login_id and auth.SESSION_KEY in session:
                login_list.remember(
                    request, credential, until=session.get_expiry_date(), session_key=session.session_key
                )
        is_page = "text/html" in request.headers.get("Accept", "")
        if session.is_empty() and not (is_page or request.path_info.rstrip("/").endswith("/logout")):
            request.COOKIES.pop(settings.SESSION_COOKIE_NAME, None)
        return response

    return middleware


def limit_large_forms(respond: Respond) -> Respond:
    """Applies the limit on large bodies before Django parses a form for its CSRF token.

    The API's views do the same for themselves. SendGrid's callback has thousands of events, and is
    verified before it is parsed, as Pusher's triggers are.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if body_limits.is_large(request) and not request.path_info.startswith(_NOT_FORMS):
            try:
                if not isinstance(request.user, User):
                    raise body_limits.needs_login()
                body_limits.spend_for_user(request, request.user.id)
            except Problem as problem:
                return problem_response(request, problem)
            except OUTAGES:
                return problem_response(request, Unavailable(retry_after=2))
        return respond(request)

    return middleware
