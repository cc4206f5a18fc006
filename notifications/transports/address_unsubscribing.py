"""The page behind the unsubscribe link of an email to an address. With no user, it suppresses the address."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone, translation
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from core.errors import NotFound
from core.text.languages import language_for
from notifications.transports import links, suppressions
from notifications.transports.models import Suppression

_TEMPLATE = "transports/unsubscribe_address.html"
_UNSUBSCRIBED = Suppression.Reason.UNSUBSCRIBED


@csrf_exempt  # A mailbox posts here with no cookie (RFC 8058), so the link itself is the proof.
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, token: str) -> HttpResponse:
    """A GET only asks, because mail scanners follow every link. It can undo no other kind of suppression."""
    try:
        address, locale = links.address_to_unsubscribe(token)
    except NotFound:
        return render(request, _TEMPLATE, {"is_broken": True}, status=404)
    if request.method == "POST" and "undo" not in request.POST:
        suppressions.learn([suppressions.Finding(address, _UNSUBSCRIBED, timezone.now())])
    elif request.method == "POST" and _reason(address) == _UNSUBSCRIBED:
        suppressions.lift(address=address)
    reason = _reason(address)
    context = {"address": address, "unsubscribed": bool(reason), "can_undo": reason == _UNSUBSCRIBED}
    with translation.override(language_for(locale)):
        return render(request, _TEMPLATE, context)


def _reason(address: str) -> str:
    return next((row.reason for row in suppressions.among_addresses([address]).values()), "")
