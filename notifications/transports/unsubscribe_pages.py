"""The pages behind an email's unsubscribe link. A GET only asks, because mail scanners follow every link."""

from collections.abc import Sequence

from django.core import signing
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils import timezone, translation
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from accounts.models import User
from core.errors import NotFound
from core.text.jsontext import Json
from core.text.languages import language_for
from notifications import catalog, categories
from notifications.engine.choices import CATEGORIES, Subscription
from notifications.models import Category, EmailFrequency
from notifications.selectors import preference_of
from notifications.services import unsubscribing, update_preferences
from notifications.services.unsubscribing import Cell
from notifications.transports import links, suppressions
from notifications.transports.models import Suppression

_TEMPLATE = "transports/unsubscribe.html"
_UNSUBSCRIBED = Suppression.Reason.UNSUBSCRIBED


@csrf_exempt  # A mailbox posts here with no cookie (RFC 8058), so the link itself is the proof.
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def for_user(request: HttpRequest, token: str) -> HttpResponse:
    """A link that names nothing stops all email."""
    form = request.POST if request.method == "POST" else None
    try:
        user, named = links.to_unsubscribe(token)
        subscriptions = [Subscription(*pair) for pair in named]
        is_for_all = not subscriptions or bool(form and form.keys() & {"all", "undo"})
        context = _all_email(user, form if is_for_all else None)
        if subscriptions:
            context |= _some_email(user, subscriptions, None if is_for_all else form)
    except (NotFound, signing.BadSignature):
        return render(request, _TEMPLATE, {"is_broken": True}, status=404)
    with translation.override(language_for(user.locale)):
        return render(request, _TEMPLATE, context | {"address": user.email})


@csrf_exempt
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def for_address(request: HttpRequest, token: str) -> HttpResponse:
    """With no user, it suppresses the address. It can undo no other kind of suppression."""
    try:
        address, locale = links.address_to_unsubscribe(token)
    except NotFound:
        return render(request, _TEMPLATE, {"is_broken": True, "is_for_address": True}, status=404)
    if request.method == "POST" and "undo" not in request.POST:
        suppressions.learn([suppressions.Finding(address, _UNSUBSCRIBED, timezone.now())])
    elif request.method == "POST" and _reason(address) == _UNSUBSCRIBED:
        suppressions.lift(address=address)
    reason = _reason(address)
    context = {"unsubscribed": bool(reason), "undo": int(reason == _UNSUBSCRIBED), "is_for_address": True}
    with translation.override(language_for(locale)):
        return render(request, _TEMPLATE, context | {"address": address})


def _reason(address: str) -> str:
    return next((row.reason for row in suppressions.among_addresses([address]).values()), "")


def _all_email(user: User, form: QueryDict | None) -> Json:
    before = frequency = preference_of(user).email_frequency
    if form is not None:
        undo = form.get("undo")
        frequency = undo if undo in EmailFrequency.values else EmailFrequency.NEVER
        update_preferences(user=user, changes={"email_frequency": frequency})
    return {
        "unsubscribed": frequency == EmailFrequency.NEVER,
        "undo": EmailFrequency.IMMEDIATE if before == EmailFrequency.NEVER else before,
    }


def _some_email(user: User, subscriptions: Sequence[Subscription], form: QueryDict | None) -> Json:
    """The button that undoes it carries the choices that it replaced."""
    salt, before = f"transports.resubscribe/{user.id}", []
    if form is not None and "resume" in form:
        cells = [Cell(*cell) for cell in signing.loads(str(form["resume"]), salt=salt)]
        unsubscribing.resubscribe(user=user, subscriptions=subscriptions, before=cells)
    elif form is not None:
        before = unsubscribing.unsubscribe(user=user, subscriptions=subscriptions)
    return {
        "labels": _labels(subscriptions, user.locale),
        "stopped": unsubscribing.is_unsubscribed(user, subscriptions),
        "resume": signing.dumps(before, salt=salt, compress=True),
    }


def _labels(subscriptions: Sequence[Subscription], locale: str) -> list[object]:
    keys = [key for _, key in subscriptions]
    types, described = catalog.types_for(keys), Category.objects.in_bulk(keys)
    return [
        categories.label_of(described.get(key) or Category(key=key), locale)
        if matrix == CATEGORIES
        else types[key].in_language(locale).label
        for matrix, key in subscriptions
    ]
