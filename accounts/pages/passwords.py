"""Changing and resetting a password. Either one ends the user's other logins."""

from typing import Any

from django.conf import settings
from django.contrib.auth import views
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpResponse, HttpResponseRedirect
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

from accounts import hooks
from accounts.logins import address_for_limits, end_lockouts
from accounts.pages.forms import ChangePasswordForm, NewPasswordForm
from core.http import thread_pools
from core.throttling import limits, rates


class Change(SuccessMessageMixin, views.PasswordChangeView):
    template_name = "settings/password.html"
    form_class = ChangePasswordForm
    success_url = reverse_lazy("password")
    success_message = _("Your password is changed, and your other devices are logged out.")

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "request": self.request}


class AskForReset(views.PasswordResetView):
    """Answers alike whether or not the address has an account."""

    template_name = "accounts/reset_ask.html"
    subject_template_name = "accounts/reset_subject.txt"
    email_template_name = "accounts/reset_email.txt"
    success_url = reverse_lazy("password-reset-sent")

    def form_valid(self, form: PasswordResetForm) -> HttpResponse:
        if not settings.BELFRY_EMAIL_CONFIGURED:
            form.add_error(None, _("This site cannot send email. Ask whoever runs it for a new password."))
            return self.form_invalid(form)
        # Where any Host header is believed, the asker could choose where the link leads.
        any_host = any(host.startswith(("*", ".")) for host in settings.ALLOWED_HOSTS)
        origin = settings.BELFRY_PUBLIC_URL if any_host else self.request.build_absolute_uri("/")
        self.extra_email_context = {"origin": origin.rstrip("/")}
        for who in (address_for_limits(self.request), form.cleaned_data["email"].lower()):
            limits.spend(rates.password_reset(), who)
        if any(hooks.mail_is_stopped(form.cleaned_data["email"])):
            return HttpResponseRedirect(self.get_success_url())
        thread_pools.move_to(thread_pools.MAIL)
        return super().form_valid(form)


class ResetSent(views.PasswordResetDoneView):
    template_name = "accounts/reset_sent.html"


class Reset(SuccessMessageMixin, views.PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    form_class = NewPasswordForm
    success_url = reverse_lazy("login")
    success_message = _("Your password is set. Log in with it now.")

    def form_valid(self, form: NewPasswordForm) -> HttpResponse:
        end_lockouts(form.user)
        return super().form_valid(form)
