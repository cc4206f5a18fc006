"""The addresses that providers call."""

from importlib import import_module

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST

from accounts.logins import limit_address
from core.errors import Forbidden, NotFound
from core.http.responses import problem_response
from notifications.transports import metrics
from notifications.transports.callbacks import twilio


@csrf_exempt
@require_http_methods(["HEAD", "POST"])
def email(request: HttpRequest, provider: str) -> HttpResponse:
    if provider != settings.BELFRY_EMAIL_PROVIDER:
        raise NotFound("BELFRY_EMAIL_PROVIDER does not name this provider.")
    if request.method == "HEAD":
        return HttpResponse()
    try:
        import_module("notifications.transports.callbacks.email").take(request)
    except Forbidden as refusal:
        metrics.callbacks.labels("email", "refused").inc()
        response = problem_response(request, refusal)
        if settings.BELFRY_EMAIL_CALLBACK_LOGIN and "Authorization" not in request.headers:
            # Amazon's notification service sends the password only after it has been asked for it. So its
            # first try of each callback must not count against its address.
            response.status_code, response["WWW-Authenticate"] = 401, 'Basic realm="Belfry"'
        else:
            limit_address(request)
        return response
    metrics.callbacks.labels("email", "taken").inc()
    return HttpResponse()


@csrf_exempt
@require_POST
def sms(request: HttpRequest) -> HttpResponse:
    if not settings.BELFRY_TWILIO_ACCOUNT:
        raise NotFound("This server is not set up for Twilio.")
    try:
        twilio.take(request)
    except Forbidden as refusal:
        metrics.callbacks.labels("twilio", "refused").inc()
        limit_address(request)
        return problem_response(request, refusal)
    metrics.callbacks.labels("twilio", "taken").inc()
    return HttpResponse("<Response/>", content_type="text/xml")  # Twilio then sends no reply of Belfry's.
