"""The admin's console. While it is open, what happens in an app is also written to a room of its own."""

from datetime import timedelta
from typing import NamedTuple

import orjson
from django.utils import timezone

from core.text.jsontext import Json
from pusher_protocol.models import App
from pusher_protocol.names import CONSOLE, room_of
from pusher_protocol.services import apps
from realtime.events.log import NewEvent
from realtime.models import Event

_OPEN_FOR = timedelta(seconds=30)
_LINES_SHOWN = 100
_CHARACTERS_KEPT = 1000


class Line(NamedTuple):
    what: str
    socket_id: str = ""
    channel: str = ""
    event: str = ""
    detail: str = ""

    def as_event(self, app: App) -> NewEvent:
        shown = self._replace(detail=self.detail[:_CHARACTERS_KEPT])
        return NewEvent(room_of(app.namespace, CONSOLE), self.what, shown._asdict())


def keep_open(app: App) -> None:
    now = timezone.now()
    if app.console_until is None or app.console_until < now + _OPEN_FOR / 2:
        App.objects.filter(id=app.id).update(console_until=now + _OPEN_FOR)
        apps.announce_change()


def latest(app: App) -> list[Json]:
    events = Event.objects.filter(room=room_of(app.namespace, CONSOLE)).order_by("-seq")[:_LINES_SHOWN]
    return [{**orjson.loads(event.data), "at": event.created_at} for event in events]
