"""Changes that are too large for one transaction.

The first part is made in the caller's transaction, and is all that most changes need. What is left becomes a
row. The caller works on it after the commit, and a worker takes over if the caller stops or dies.
"""

import math
import time
from collections.abc import Callable
from datetime import timedelta

import orjson
from django.conf import settings
from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from core.background import runner
from core.db.transactions import after_commit, atomic
from core.errors import Busy, RateLimited, Unavailable
from core.http import thread_pools
from core.models import BulkJob
from core.text.jsontext import Json, dumps

FOREVER = math.inf
_LEFT_TO_CALLER = timedelta(seconds=5)

# Makes one part, of about BELFRY_CHUNK_SIZE rows. Returns the state for the next, or None after the last.
MakePart = Callable[[Json], Json | None]

# By kind. Rows outlive a deploy, so a kind keeps its name and goes on understanding its old states.
_part_makers: dict[str, MakePart] = {}


def kind(name: str) -> Callable[[MakePart], "Kind"]:
    """Decorates the function that makes one part. Its module must be imported by the app's `ready()`."""

    def register(make_part: MakePart) -> Kind:
        _part_makers[name] = make_part
        return Kind(name)

    return register


class Kind:
    def __init__(self, name: str) -> None:
        self.name = name

    def begin(self, subject: str, state: Json, *, wait: float | None = None) -> bool:
        """Begins in a transaction. Returns whether work is left, on which `wait` seconds are spent."""
        assert connection.in_atomic_block
        rest = _part_makers[self.name](_as_stored(state))
        if rest is not None:
            self._store(subject, rest, wait)
        return rest is not None

    def begin_in_turn(self, subject: str, state: Json) -> bool:
        """Begins a change that could undo an earlier one. The caller holds a lock that orders them."""
        if not (earlier := list(BulkJob.objects.filter(subject=subject).values_list("id", flat=True))):
            return self.begin(subject, state)
        if jobs.failed().filter(key__in=earlier).exists():
            raise Unavailable("An earlier change has failed. An administrator must replay it first.")
        if len(earlier) >= settings.BELFRY_MAX_BULK_JOBS:
            raise RateLimited("Earlier changes are still being made. Try again shortly.", retry_after=5)
        self._store(subject, state, None)
        return True

    def _store(self, subject: str, state: Json, wait: float | None) -> None:
        wait = settings.BELFRY_BULK_WAIT if wait is None else wait
        due_at = timezone.now() + (_LEFT_TO_CALLER if wait else timedelta())
        BulkJob.objects.create(kind=self.name, subject=subject, state=_as_stored(state), due_at=due_at)
        if wait:
            after_commit(finish, subject, wait=wait)


def finish(subject: str, *, wait: float = FOREVER) -> None:
    """Works on the subject's jobs, oldest first, until none is left or the time is up."""
    deadline = time.monotonic() + wait
    while time.monotonic() < deadline and _help_with(subject, must=wait == FOREVER):
        pass


class BulkJobs(runner.LockedWork):
    """Takes one part of each due job in turn, so that a large job holds up no small one."""

    name = "bulk_jobs"
    title = "Parts of large changes"

    def due(self) -> QuerySet[BulkJob]:
        """A subject's later jobs wait even for one that has failed, since they could undo one another."""
        earlier = BulkJob.objects.filter(subject=OuterRef("subject"), id__lt=OuterRef("id"))
        return BulkJob.objects.filter(~Exists(earlier), due_at__lte=timezone.now())

    def step(self, rows: list[BulkJob], limit: int) -> int:
        _make_part(rows[0], pause=timedelta())
        return limit


jobs = runner.register(BulkJobs())


def _help_with(subject: str, *, must: bool) -> bool:
    try:
        thread_pools.move_to(thread_pools.BULK)
    except Busy:
        if not must:
            return False
    return _continue_oldest(subject)


@atomic
def _continue_oldest(subject: str) -> bool:
    if job := BulkJob.objects.select_for_update().filter(subject=subject).order_by("id").first():
        _make_part(job, pause=_LEFT_TO_CALLER)
    return job is not None


def _make_part(job: BulkJob, *, pause: timedelta) -> None:
    row = BulkJob.objects.filter(id=job.id)
    if (rest := _part_makers[job.kind](job.state)) is None:
        row.delete()
    else:
        row.update(state=_as_stored(rest), due_at=timezone.now() + pause)


def _as_stored(state: Json) -> Json:
    """Times and UUIDs become text, for the first part as for the others."""
    return orjson.loads(dumps(state))
