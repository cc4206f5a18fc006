"""Stored data. Each comparison is one statement, so it sees one moment and is right under load."""

from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.utils import timezone
from django.utils.text import capfirst

from accounts.models import Erasure
from core.background import runner
from core.db import sql
from core.models import PeriodicTask
from notifications.retention.partitions import missing as missing_partitions
from notifications.retention.partitions import month_of
from operations.doctor.findings import Caution, Finding
from operations.imports.counters import recount
from realtime.events import replay

# What is left of a room's events must be one run that ends at its head. A new notification is its own event.
_GAPS = """
    SELECT room.key FROM realtime_room AS room
    JOIN (
        SELECT room_id, min(seq) AS low, max(seq) AS high, count(*) AS kept FROM (
            SELECT room_id, seq FROM realtime_event WHERE created_at >= %s
            UNION ALL SELECT 'user:' || user_id, seq FROM notifications_notification
            WHERE delivery_id IS NOT NULL AND created_at >= %s
        ) AS replayable GROUP BY room_id
    ) AS log ON log.room_id = room.key
    WHERE log.kept <> log.high - log.low + 1 OR log.high <> room.seq
"""
_NAMED = 3


def partitions() -> Iterator[Finding]:
    missing = missing_partitions()
    if missing:
        # The furthest month is missing for up to an hour at the start of each month.
        kind = Finding if missing[0] <= month_of(timezone.now(), 1) else Caution
        yield kind(
            f"Notifications have no partition for {', '.join(f'{month:%Y-%m}' for month in missing)}.",
            "Run `belfry migrate`. A running worker also makes them, each hour.",
        )


def counters() -> Iterator[Finding]:
    if wrong := [what for what, _, _ in recount(repair=False)]:
        yield Finding(f"Wrong counts: {len(wrong)}. {'. '.join(wrong[:_NAMED])}.", "Run `belfry recount`.")


def gaps() -> Iterator[Finding]:
    if rooms := [room for (room,) in sql.fetch(_GAPS, [replay.oldest_replayable()] * 2)]:
        yield Finding(
            f"Rooms with events missing from their log: {len(rooms)}, such as {rooms[0]!r}.",
            "Find what changed the table realtime_event. Clients that meet a gap reload the room, and it "
            "ages out with BELFRY_EVENT_RETENTION. After a partial restore, run `belfry new_epoch`.",
        )


def stuck_work() -> Iterator[Finding]:
    late = timezone.now() - timedelta(seconds=settings.BELFRY_STUCK_AFTER)
    command = "belfry serve" if settings.BELFRY_EMBEDDED else "belfry worker"
    overdue = {
        **{work.title: work.waiting().filter(due_at__lt=late) for work in runner.kinds.values()},
        "Erasures": Erasure.objects.filter(unfinished_id__gt="", requested_at__lt=late),
    }
    for name, rows in overdue.items():
        if count := rows.count():
            yield Finding(
                f"{name} overdue by more than {settings.BELFRY_STUCK_AFTER:g} s: {count}.",
                f"Start `{command}`. If it is running, read its log, or add workers.",
            )
    for task in PeriodicTask.objects.exclude(error=""):
        yield Finding(
            f"The periodic task {task.name} last failed with {task.error}.",
            f"The log of `{command}` has the traceback. It is tried again within ten minutes.",
        )
    for work in runner.kinds.values():
        if count := (failed := work.failed()).count():
            yield (Finding if work.must_finish else Caution)(
                f"{work.title} that have failed: {count}.",
                f"Replay them in the admin, under {capfirst(failed.model._meta.verbose_name_plural)}. "
                f"The log of `{command}` has the cause.",
            )
