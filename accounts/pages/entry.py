"""Getting in."""

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts import services
from accounts.logins import address_for_limits
from accounts.pages import addresses
from accounts.pages.base import after_logout, posted
from accounts.pages.forms import NAME_TAKEN, LoginForm, SignUpForm
from core.errors import Conflict, Forbidden, NotFound
from core.http.paths import under_prefix
from core.http.responses import problem_response
from core.ids import new_text_id
from core.throttling import limits, rates


class Login(views.LoginView):
    template_name = "accounts/login.html"
    form_class = LoginForm


@login_required
def who(request: HttpRequest) -> HttpResponse:
    """Returns the user's id to an open page, which empties itself once that is no longer its user."""
    return HttpResponse(request.user.pk, content_type="text/plain; charset=utf-8")


@require_POST
def log_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return after_logout(request, _("You are logged out."))


@sensitive_post_parameters("password")
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.BELFRY_SIGNUP:
        raise NotFound
    form = SignUpForm(posted(request))
    if form.is_valid():
        limits.spend(rates.signup(), address_for_limits(request))
        fields = {**form.cleaned_data, "locale": get_language()}
        try:
            user, _new = services.upsert_user(user_id=new_text_id(), fields=fields)
        except Conflict:
            form.add_error("username", NAME_TAKEN)
        else:
            auth.login(request, user, backend="accounts.logins.NameOrEmailBackend")
            messages.success(request, _("Welcome. Your account is ready."))
            addresses.tell_owner(user)
            return redirect(under_prefix("/"))
    return render(request, "accounts/signup.html", {"form": form})


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = _("This form has expired, or cookies are off. Go back, reload the page and try again.")
    return problem_response(request, Forbidden(message, code="csrf_failed"))
