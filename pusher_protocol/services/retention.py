"""Deletes an app's events once its history has passed, which is long before Belfry's own expire."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Max, Min, Q
from django.utils import timezone

from core.background import bulk
from core.db.batches import delete_in_batches, delete_some
from core.db.sql import among
from core.text.jsontext import Json
from pusher_protocol.models import App, CachedEvent
from pusher_protocol.names import root_of
from realtime.models import Event, Room

# Even without a history, an event must last until every server has found it, also while Redis is down.
_MARGIN = 60
_IDS_AT_ONCE = 5000


def prune() -> int:
    expired = CachedEvent.objects.filter(expires_at__lte=timezone.now())
    return delete_in_batches(expired) + sum(map(_prune_app, App.objects.all()))


def _prune_app(app: App) -> int:
    """Goes on from where it last stopped, up to the first event that is too young, and so needs no index.

    It must not pass that one: an old event that was copied into the log late has a high id.
    """
    oldest, pruned = timezone.now() - timedelta(seconds=app.history + _MARGIN), 0
    while True:
        later = Event.objects.filter(id__gt=app.pruned_to).order_by("id")
        found = Event.objects.filter(id__in=later.values("id")[:_IDS_AT_ONCE]).aggregate(
            last=Max("id"), first_young=Min("id", filter=Q(created_at__gte=oldest))
        )
        if (last := found["first_young"] - 1 if found["first_young"] else found["last"]) is None:
            return pruned
        pruned += delete_in_batches(later.filter(id__lte=last, room__key__startswith=root_of(app.namespace)))
        app.pruned_to = last
        App.objects.filter(id=app.id).update(pruned_to=last)
        if found["first_young"]:
            return pruned


@bulk.kind("clear_pusher_namespace")
def clear(state: Json) -> Json | None:
    """Removes one part of the rooms of an app that is gone, or that has another key or secret."""
    size = settings.BELFRY_CHUNK_SIZE
    rooms = list(Room.objects.filter(root=state["root"]).values_list("key", flat=True)[:size])
    if delete_some(Event.objects.filter(room__in=among(rooms)), size=size) < size:
        CachedEvent.objects.filter(room__in=among(rooms)).delete()
        Room.objects.filter(key__in=among(rooms)).delete()
        if len(rooms) < size:
            Room.objects.filter(key=state["root"]).delete()
            return None
    return state
