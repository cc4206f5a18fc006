"""A user's profile, email and data."""

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import override
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts import services
from accounts.pages import addresses
from accounts.pages.base import SAVED, after_logout, reader
from accounts.pages.forms import ConfirmedForm, EmailForm, ProfileForm
from accounts.personal_data import exporting, privacy
from core.http import thread_pools
from core.throttling import limits, rates


@login_required
def profile(request: HttpRequest) -> HttpResponse:
    form = ProfileForm(request)
    if not form.is_valid():
        return render(request, "settings/profile.html", {"form": form})
    user, _new = services.upsert_user(user_id=reader(request).id, fields=form.changes)
    with override(user.locale):
        messages.success(request, SAVED)
    return redirect("profile")


@sensitive_post_parameters("password")
@login_required
def change_email(request: HttpRequest) -> HttpResponse:
    user = reader(request)
    form = EmailForm(request, initial={"email": user.email})
    if not form.is_valid():
        return render(request, "settings/email.html", {"form": form})
    changed, _new = services.upsert_user(user_id=user.id, fields={"email": form.cleaned_data["email"]})
    if changed.email.lower() != user.email.lower():
        addresses.tell_owner(changed)
    messages.success(request, SAVED)
    return redirect("profile")


@sensitive_post_parameters("password")
@login_required
def data(request: HttpRequest) -> HttpResponse:
    """Shows the page about the user's data. A POST deletes the account."""
    form = ConfirmedForm(request)
    if not form.is_valid():
        return render(request, "settings/data.html", {"form": form})
    user = reader(request)
    thread_pools.move_to(thread_pools.ERASURES)  # This comes first, so that a refusal leaves them logged in.
    auth.logout(request)
    privacy.erase_user(user=user)
    return after_logout(request, _("Your account is deleted."))


@login_required
@require_POST
def export(request: HttpRequest) -> HttpResponseBase:
    user = reader(request)
    limits.spend(rates.export(), user.id)
    return exporting.as_response(user, filename="belfry-export.json", for_self=True)
