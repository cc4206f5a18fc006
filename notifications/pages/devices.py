"""Where a user is logged in and connected, and where their pushes go."""

from contextlib import suppress

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.auth import login_list
from accounts.auth.revocation import revoke_all
from accounts.logins import session_credential
from accounts.pages.base import newest_page, posted_text, reader
from core.errors import NotFound
from notifications.transports import devices
from realtime.services import directory


@login_required
def page(request: HttpRequest) -> HttpResponse:
    user = reader(request)
    current, push_devices = session_credential(request.session, user), list(devices.devices_of(user))
    logins, cursor = newest_page(request, login_list.logins_of(user), login_list.ORDER)
    context = {
        **directory.connections_of(user.id),
        "logins": [login_list.describe_login(login, current) for login in logins],
        "cursor": cursor,
        "with_push": {device.login_id for device in push_devices},
        "push_devices": push_devices,
    }
    return render(request, "settings/devices.html", context)


@login_required
@require_POST
def end_login(request: HttpRequest) -> HttpResponse:
    with suppress(NotFound):
        login_list.end(user=reader(request), login_id=posted_text(request, "login"))
    messages.success(request, _("The device is logged out, and gets no more push notifications."))
    return redirect("devices")


@login_required
@require_POST
def disconnect(request: HttpRequest) -> HttpResponse:
    answer = directory.disconnect(
        user_id=reader(request).id, connection_id=posted_text(request, "connection")
    )
    if answer["disconnected"] or answer["complete"]:
        messages.success(request, _("The device is disconnected."))
    else:
        messages.error(request, _("A server did not answer. Try again shortly."))
    return redirect("devices")


@login_required
@require_POST
def remove_push(request: HttpRequest) -> HttpResponse:
    with suppress(NotFound):
        devices.remove_device(user=reader(request), device_id=posted_text(request, "device"))
    messages.success(request, _("The device gets no more push notifications."))
    return redirect("devices")


@login_required
@require_POST
def log_out_others(request: HttpRequest) -> HttpResponse:
    user = reader(request)
    revoke_all(user_ids=[user.id])
    user.refresh_from_db()
    auth.update_session_auth_hash(request, user)
    messages.success(request, _("Your other devices are logged out."))
    return redirect("devices")
