"""Deletes an app's events once its history has passed, which is long before Belfry's own expire."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Max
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
    """Ids rise with time, so it goes on from where it last stopped, and needs no index of its own."""
    oldest, pruned = timezone.now() - timedelta(seconds=app.history + _MARGIN), 0
    while True:
        later = Event.objects.filter(id__gt=app.pruned_to).order_by("id")
        old = Event.objects.filter(id__in=later.values("id")[:_IDS_AT_ONCE], created_at__lt=oldest)
        if (last := old.aggregate(last=Max("id"))["last"]) is None:
            return pruned
        own = later.filter(id__lte=last, room__key__startswith=root_of(app.namespace))
        pruned += delete_in_batches(own)
        app.pruned_to = last
        App.objects.filter(id=app.id).update(pruned_to=last)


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
