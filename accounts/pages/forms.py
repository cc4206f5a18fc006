from typing import Any

from django import forms
from django.conf import settings
from django.contrib import auth
from django.contrib.auth import forms as auth_forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.logins import Suspended
from accounts.models import User
from accounts.pages.base import posted, reader
from accounts.pages.changes import ChangesForm
from accounts.pages.refusals import reason
from accounts.people.acquaintances import visible_to
from accounts.people.mentions import user_named, users_named
from accounts.services import check_password_for
from accounts.validators import timezone_names

NAME_TAKEN = _("Someone already has this username. Try another.")
PASSWORD_ADVICE = _("At least 8 characters, and neither your name nor a common password.")

_LONGEST_EMAIL = 254
_LONGEST_PASSWORD = 1024


def _password(label: Any, autocomplete: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, max_length=_LONGEST_PASSWORD, widget=widget, **options)


def _display_name() -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "name", "dir": "auto"})
    advice = _("What others see. Without one, they see your username.")
    return forms.CharField(label=_("Name"), max_length=150, required=False, widget=widget, help_text=advice)


def _email() -> forms.EmailField:
    widget = forms.EmailInput({"autocomplete": "email"})
    advice = _("Optional. For resetting your password, and for notifications that you miss.")
    return forms.EmailField(
        label=_("Email"), max_length=_LONGEST_EMAIL, required=False, widget=widget, help_text=advice
    )


class LoginForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": _("That name and password do not match. Check both and try again."),
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = _("Username or email")
        self.fields["username"].widget.attrs["maxlength"] = _LONGEST_EMAIL

    def clean(self) -> dict[str, Any]:
        try:
            return super().clean()
        except Suspended as refusal:
            raise forms.ValidationError(reason(refusal)) from None


class SignUpForm(forms.Form):
    # Names are plain ASCII, so that a name can be @mentioned and cannot pose as an email or as someone
    # else's.
    username = forms.RegexField(
        r"^[A-Za-z0-9_]+([.-][A-Za-z0-9_]+)*\Z",
        strip=True,
        label=_("Username"),
        max_length=40,
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none", "autofocus": True}),
        error_messages={"invalid": _("Use A to Z, digits and _, with . or - only between them.")},
    )
    display_name = _display_name()
    email = _email()
    password = _password(_("Password"), "new-password", help_text=PASSWORD_ADVICE)
    timezone = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if users_named(username, User.objects.all()):
            raise forms.ValidationError(NAME_TAKEN)
        return username

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        check_password_for(User(), password, self.cleaned_data)
        return password

    def clean_timezone(self) -> str:
        """Falls back to UTC, because the value is the browser's guess, which the visitor cannot see or
        correct.
        """
        guess: str = self.cleaned_data["timezone"]
        return guess if guess in timezone_names() else "UTC"


class ProfileForm(ChangesForm):
    display_name = _display_name()
    timezone = forms.ChoiceField(
        label=_("Time zone"),
        choices=lambda: [(name, name.replace("_", " ")) for name in sorted(timezone_names())],
        help_text=_("Times and quiet hours follow it."),
    )
    locale = forms.ChoiceField(label=_("Language"))

    def __init__(self, request: HttpRequest) -> None:
        user = reader(request)
        super().__init__(posted(request), initial={name: getattr(user, name) for name in self.base_fields})
        if not settings.BELFRY_PROFILE_EDITS:
            self.fields["display_name"].disabled = True
            self.fields["display_name"].help_text = _(
                "Your name comes from the service that you use this with. Change it there."
            )
        # The API may have set a language that the site has no words for. Saving must not lose it.
        languages = dict(settings.LANGUAGES)
        languages.setdefault(user.locale, user.locale)
        self.fields["locale"].choices = list(languages.items())  # type: ignore[attr-defined]


def _check_password(request: HttpRequest, password: str) -> str:
    """Checks the password as a login does, so that guesses from an unattended browser are throttled too."""
    user = reader(request)
    if auth.authenticate(request, username=user.username, password=password) != user:
        raise forms.ValidationError(_("That is not your password."))
    return password


class ConfirmedForm(forms.Form):
    """Asks for the password before a change that would let someone take or destroy the account."""

    password = _password(_("Your password"), "current-password")

    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(posted(request), **kwargs)
        self.request = request

    def clean_password(self) -> str:
        return _check_password(self.request, self.cleaned_data["password"])


class EmailForm(ConfirmedForm):
    email = _email()
    field_order = ["email", "password"]


class NewPasswordForm(auth_forms.SetPasswordForm):
    new_password1 = _password(_("New password"), "new-password", help_text=PASSWORD_ADVICE)
    new_password2 = _password(_("New password, again"), "new-password")


class ChangePasswordForm(NewPasswordForm):
    old_password = _password(_("Current password"), "current-password")
    field_order = ["old_password"]

    def __init__(self, *args: Any, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.request = request

    def clean_old_password(self) -> str:
        return _check_password(self.request, self.cleaned_data["old_password"])


class BlockForm(forms.Form):
    username = forms.CharField(
        label=_("Username"), max_length=151, widget=forms.TextInput({"autocapitalize": "none"})
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(posted(request))
        self.people = visible_to(reader(request))

    def clean_username(self) -> User:
        given = self.cleaned_data["username"]
        found = user_named(given, self.people) or user_named(given.removeprefix("@"), self.people)
        if found is None:
            raise forms.ValidationError(_("You know nobody with this username."))
        return found
