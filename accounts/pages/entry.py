"""Getting in."""

from django.contrib.auth import views
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from accounts.pages.forms import LoginForm
from core.errors import Forbidden
from core.responses import problem_response


class Login(views.LoginView):
    template_name = "accounts/login.html"
    form_class = LoginForm


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = _("This form has expired, or cookies are off. Go back, reload the page and try again.")
    return problem_response(request, Forbidden(message, code="csrf_failed"))
