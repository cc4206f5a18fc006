"""Gathers what sockets do for the apps' webhooks and consoles, and stores it in batches."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from core.backends.redis import RedisDownError
from core.db.transactions import atomic
from core.text.jsontext import Json
from pusher_protocol import names
from pusher_protocol.gateway.connection import Member
from pusher_protocol.models import App
from pusher_protocol.services import storing, webhooks
from pusher_protocol.services.console import Line
from realtime.gateway.threads import Threads

logger = logging.getLogger(__name__)

PAUSE = 0.1  # This many seconds pass between two steps.

_MAX_WAITING_EVENTS = 10_000
_EVENTS_AT_ONCE = 1000
_MAX_WAITING_LINES = 100


class Journal:
    def __init__(self, synced: Callable[[], Awaitable[None]]) -> None:
        self._synced = synced
        self._thread = Threads("pusher-journal", 1)
        self._events: list[tuple[App, Json]] = []
        self._lines: list[tuple[App, Line]] = []
        self._dropped = 0
        # By app and channel, these are the members who have come. A channel that was only left has none.
        self._moved: dict[str, dict[str, set[str]]] = {}
        self._held: dict[tuple[str, str], float] = {}  # This says when to look at a channel again.
        self._server_left = False
        self._needed = asyncio.Event()

    def show(self, app: App, line: Line) -> None:
        if app.has_open_console and len(self._lines) < _MAX_WAITING_LINES:
            self._lines.append((app, line))
            self._needed.set()

    def emit(self, app: App, **event: str) -> None:
        if app.webhook_id:
            if len(self._events) < _MAX_WAITING_EVENTS:
                self._events.append((app, event))
            else:
                self._dropped += 1
            self._needed.set()

    def note_move(self, app: App, channel: str, member: Member | None, *, came: bool) -> None:
        if app.webhook_id and names.is_listed(channel):
            members = self._members_who_came(app.id, channel)
            if came:
                members.update((webhooks.ANYONE, member.user_id if member else webhooks.ANYONE))
            self._needed.set()

    def note_server_left(self) -> None:
        self._server_left = True
        self._needed.set()

    async def step(self) -> None:
        """Whatever it fails to store stays for the next step."""
        if not (self._events or self._moved or self._held or self._server_left):
            await self._needed.wait()
        self._needed.clear()
        events, lines, self._lines = self._events[:_EVENTS_AT_ONCE], self._lines, []
        if events or lines:
            await self._thread.query(_store, events, lines)
            del self._events[: len(events)]
        if self._dropped:
            logger.warning("%d events came too fast for Pusher webhooks, and were left out.", self._dropped)
            self._dropped = 0
        if self._server_left:
            for app_id, channel in await self._thread.query(webhooks.announced_channels):
                self._members_who_came(app_id, channel)
            self._server_left = False
        now = time.monotonic()
        for pair in [pair for pair, due in self._held.items() if due <= now]:
            del self._held[pair]
            self._members_who_came(*pair)
        if self._moved:
            with suppress(RedisDownError):
                await self._reconcile()

    async def _reconcile(self) -> None:
        moved, self._moved = self._moved, {}
        try:
            await self._synced()
            for app_id in list(moved):
                for channel in await self._thread.query(webhooks.reconcile, app_id, moved[app_id]):
                    self._held.setdefault((app_id, channel), time.monotonic() + webhooks.HOLD)
                del moved[app_id]
        finally:
            for app_id, channels in moved.items():
                for channel, members in channels.items():
                    self._members_who_came(app_id, channel).update(members)

    def _members_who_came(self, app_id: str, channel: str) -> set[str]:
        return self._moved.setdefault(app_id, {}).setdefault(channel, set())


@atomic
def _store(events: Sequence[tuple[App, Json]], lines: Sequence[tuple[App, Line]]) -> None:
    if lines:  # The app may have been deleted since.
        current = set(
            App.objects.filter(id__in={app.id for app, _ in lines}).values_list("namespace", flat=True)
        )
        storing.append([line.as_event(app) for app, line in lines if app.namespace in current])
    by_app = defaultdict(list)
    for app, event in events:
        by_app[app].append(event)
    for app, own in by_app.items():
        webhooks.emit(app, own)
