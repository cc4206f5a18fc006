"""The admin's page "Why didn't they get it?"."""

from collections import defaultdict
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.template.response import TemplateResponse

from accounts.models import User
from core.admin import users_named
from core.errors import Invalid, Problem
from notifications import selectors
from notifications.engine import audience
from notifications.models import Send
from notifications.models.emails import id_for_address
from operations.timeline import present, steps

_LATEST = 10
_ROWS_READ = 60  # These many deliveries are enough to find that many sends.


def timeline_view(request: HttpRequest) -> TemplateResponse:
    """`person` is a user's id, username or email, an address that is no user's, or an id that nobody has."""
    may_see_users = any(request.user.has_perm(f"accounts.{verb}_user") for verb in ("view", "change"))
    if not (may_see_users and request.user.has_perm("notifications.view_delivery")):
        raise PermissionDenied
    term, send_id = (request.GET.get(name, "").strip() for name in ("person", "send"))
    context: dict[str, Any] = {"title": "Why didn't they get it?", "term": term, "send_id": send_id}
    try:
        if term:
            person = _person(term)
            address = person.email if person else term if "@" in term else ""
            ids = [person.id if person else term, *([id_for_address(address)] if address else [])]
            context |= {"person": person, "title": f"Why didn't {person or term} get it?"}
            context |= present.of_user(person) if person else {}
            context["timelines"] = _of_send(ids, selectors.send_by_id(send_id)) if send_id else _latest(ids)
    except Problem as problem:
        context["problem"] = problem.message
    return TemplateResponse(request, "admin/belfry/why.html", admin.site.each_context(request) | context)


def _person(term: str) -> User | None:
    found = User.objects.filter(id=term) or User.objects.filter(username=term) or users_named(term)[:2]
    if len(found) > 1:
        raise Invalid("Several users have this address. Give the id or the username of one.")
    return next(iter(found), None)


def _of_send(ids: list[str], send: Send) -> list[steps.Timeline]:
    """A send may name someone as a user, as an address, or as both."""
    named = [
        key for key in ids if selectors.deliveries(user=key, send=send).exists() or audience.awaits(send, key)
    ]
    return [steps.of_send(key, send) for key in named or ids[:1]]


def _latest(ids: list[str]) -> list[steps.Timeline]:
    rows = [row for key in ids for row in selectors.deliveries(user=key).order_by("-id")[:_ROWS_READ]]
    by_subject = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.id):
        by_subject[row.user_id, row.send_id or row.notification_id or row.reference].append(row)
    latest = list(by_subject.values())[::-1][:_LATEST]
    sends = Send.objects.select_related("content").in_bulk(
        {theirs[0].send_id for theirs in latest} - {None}, field_name="id"
    )
    return [
        steps.of_send(theirs[0].user_id, send)
        if (send := sends.get(theirs[0].send_id))
        else steps.of_deliveries(theirs)
        for theirs in latest
    ]
