"""The notification and privacy settings."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.pages.base import SAVED, posted, reader
from accounts.pages.changes import ChangesForm
from core.text.jsontext import Json
from notifications import selectors, services
from notifications.pages import channels
from notifications.pages.forms import PrivacyForm
from notifications.pages.matrix import NotificationsForm
from notifications.pages.tenants import tenant_in


def edit(
    request: HttpRequest, form_class: Callable[..., ChangesForm], template: str, context: Json
) -> HttpResponse:
    """Shows a form of preferences, and saves it."""
    user, tenant = reader(request), context.get("tenant")
    form = form_class(posted(request), initial=selectors.describe_preferences(user, tenant=tenant))
    if not form.is_valid():
        return render(request, template, {**context, "form": form})
    if tenant:
        services.update_tenant_preferences(user=user, tenant=tenant, changes=form.changes)
    else:
        services.update_preferences(user=user, changes=form.changes)
    messages.success(request, SAVED)
    return redirect(request.get_full_path())


@login_required
def notifications(request: HttpRequest) -> HttpResponse:
    user, tenant = reader(request), tenant_in(request.GET)
    context = {"channels": channels.statuses(user), "tenant": tenant, "tenants": selectors.tenants_of(user)}
    form = partial(NotificationsForm, locale=user.locale, for_tenant=bool(tenant))
    return edit(request, form, "settings/notifications.html", context)


@login_required
def privacy(request: HttpRequest) -> HttpResponse:
    return edit(request, PrivacyForm, "settings/privacy.html", {})
