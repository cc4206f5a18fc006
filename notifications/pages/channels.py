"""Each channel's last outcome, and a test of it."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.pages.base import reader, wants_fragment
from core.errors import Conflict
from core.ids import new_text_id
from core.text.jsontext import Json
from core.throttling import limits, rates
from notifications import catalog, selectors, services
from notifications.models import Channel, DeliveryState
from notifications.transports import status
from notifications.transports.channels import reasons


@login_required
def try_out(request: HttpRequest) -> HttpResponse:
    """A POST sends a test. The page's script then asks until the outcome is known."""
    user, sent = reader(request), request.method == "POST"
    if sent:
        try:
            _send_test(user, request.POST.get("channel", ""))
        except Conflict as obstacle:
            if wants_fragment(request):
                raise
            messages.error(request, obstacle.message)
            return redirect("settings")
    if wants_fragment(request):
        return render(request, "settings/channels.html", {"channels": statuses(user)})
    if sent:
        messages.success(request, _("A test is on its way."))
    return redirect("settings")


def statuses(user: User) -> list[Json | status.ChannelStatus]:
    return [_in_app(user), *status.status_of(user)]


def _in_app(user: User) -> Json:
    is_on = selectors.preference_of(user).in_app_enabled
    shown = {
        "channel": Channel.IN_APP.value,
        "label": Channel.IN_APP.label,
        "problem": "" if is_on else reasons.sentence("in_app_disabled", Channel.IN_APP),
    }
    last = selectors.deliveries(user=user, channel=Channel.IN_APP).order_by("-id").first()
    if last is None:
        return shown
    state = DeliveryState(selectors.describe_delivery(last)["state"])
    outcome = ": ".join(filter(None, (str(state.label), reasons.sentence(last.reason, Channel.IN_APP))))
    return shown | {"outcome": outcome, "last": {"at": last.updated_at}}


def _send_test(user: User, channel: str) -> None:
    if channel != Channel.IN_APP:
        status.send_test(user=user, channel=channel)
        return
    limits.spend(rates.channel_test(channel), user.id)
    services.notify(
        type=catalog.SYSTEM,
        message=_("This is a test. Notifications can reach you here."),
        recipients=[user.id],
        urgent=True,
        dedupe_key=new_text_id(),
    )
