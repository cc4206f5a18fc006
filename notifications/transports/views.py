from pathlib import Path
from uuid import UUID

from django.contrib.auth.views import redirect_to_login
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe

from accounts.models import User
from core.errors import Conflict, NotFound
from core.http.paths import path_to, under_prefix
from core.text.languages import language_for
from notifications.engine.drafts import says_the_same
from notifications.engine.retract import retracted_among
from notifications.models import Channel, Content, Delivery, Notification
from notifications.selectors import notification_for
from notifications.services import mark_read, take_action
from notifications.transports import links
from notifications.transports.inbox.notice_writer import NoticeWriter


@csrf_exempt  # The link is the proof, and a push's button posts here from the adopter's own origin.
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def choose(request: HttpRequest, notification_id: UUID, action: str, signature: str) -> HttpResponse:
    """A GET only asks here too."""
    user, status = links.user_to_choose(notification_id, action, signature), 200
    with translation.override(language_for(user.locale)):
        if _has_changed_since_its_alerts(notification_for(user, notification_id)):
            raise NotFound
        if request.method == "POST":
            try:
                take_action(user=user, notification_id=notification_id, action=action)
            except Conflict as conflict:
                status = conflict.status
        notification = notification_for(user, notification_id)
        chosen, notification.action = notification.action, None  # Then its notice has all the buttons.
        notice = NoticeWriter([notification]).write(notification, user)
        actions = {button.id: button for button in notice.actions}
        if action not in actions or retracted_among([notification.id]):
            raise NotFound
        context = {"told": notice, "action": actions[action], "chosen": actions.get(chosen or "")}
        response = render(request, "transports/choice.html", context, status=status)
    response["Access-Control-Allow-Origin"] = "*"  # No cookie counts here.
    return response


def _has_changed_since_its_alerts(notification: Notification) -> bool:
    """Release 0.2.0 updated notifications with actions in place, and people still have its emails."""
    alerts = Delivery.objects.filter(notification=notification).exclude(channel=Channel.IN_APP)
    told = Content.objects.filter(id__in=alerts.values("send")).exclude(id=notification.content_id)
    return not all(says_the_same(content, notification.content) for content in told)


@never_cache
@require_safe
def read(request: HttpRequest, notification_id: UUID) -> HttpResponse:
    """An email's link marks the notification read for its owner's login, which no mail scanner has."""
    target = request.GET.get("to", "")
    is_signed = links.check_reading(notification_id, target, request.GET.get("signature", ""))
    if not is_signed:
        target = links.own(path_to("inbox"))
    if not isinstance(request.user, User):
        if target.startswith(links.own(under_prefix("/"))):  # It would ask for a login anyway.
            return redirect_to_login(request.get_full_path())
    elif is_signed and request.method == "GET" and "prefetch" not in request.headers.get("Sec-Purpose", ""):
        mark_read(user=request.user, ids=[notification_id])
    return HttpResponseRedirect(target)


@cache_control(no_cache=True)
@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """It is served at the same path as on an adopter's site, and is never stale."""
    script = Path(str(finders.find("belfry/service-worker.js"))).read_bytes()
    return HttpResponse(script, content_type="text/javascript; charset=utf-8")
