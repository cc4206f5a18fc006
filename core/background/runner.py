"""The one runner of background work. docs/internals/background-work.md explains it.

A kind of work is a subclass of `LockedWork`, or of `Work` if its table has its own claims and outcomes.
"""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import Any, TypeVar

from django.conf import settings
from django.db import connection
from django.db.models import Exists, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone
from prometheus_client import Counter

from core.background import schedule, tasks
from core.background.isolation import narrow_down
from core.db.timeouts import was_too_slow
from core.db.transactions import OUTAGES, atomic
from core.errors import RateLimited
from core.models import Failure

logger = logging.getLogger(__name__)

R = TypeVar("R")
W = TypeVar("W", bound="Work")

# A task stops after this many steps and wakes another, so that the other tasks get their turn.
STEPS = 10
# With waits that double from one second, a row has failed after eight and a half minutes.
ATTEMPTS = 10
_WAIT_AFTER_OVERLOAD = timedelta(seconds=30)

errors = Counter("belfry_work_errors", "Steps of background work that raised", ["kind"])

kinds: dict[str, "Work"] = {}


def register(work: W) -> W:
    """Gives the kind its Celery task and its sweep. The app's `ready()` must import the calling module."""

    @tasks.app.task(name=work.name, shared=False)
    def run() -> None:
        if work.run():
            work.wake(tasks.LOWEST_PRIORITY)

    kinds[work.name] = work
    errors.labels(work.name)  # Prometheus sees no increase in a series that first appears as 1.
    schedule.add_sweep(work.name, work.sweep, every=settings.BELFRY_SEND_SWEEP_INTERVAL)
    return work


def backoff(attempts: int, first_wait: float = 1) -> datetime:
    """Returns when to try again after so many failed attempts."""
    return timezone.now() + timedelta(seconds=first_wait * 2 ** (attempts - 1))


def isolate(
    advance: Callable[[list[Any], Sequence[Any]], R], fail: Callable[[Any, Exception], None]
) -> R | None:
    """Runs a transaction that claims rows. If it raises, only the rows at fault fail, and this gives None.

    `advance(claimed, only)` puts the keys of its rows into `claimed`. It keeps to `only`, if that has any.
    """
    claimed: list[Any] = []
    try:
        return advance(claimed, ())
    except Exception as error:
        if isinstance(error, OUTAGES) or not claimed:
            raise
        outcomes = list(narrow_down(lambda keys: [advance([], keys)] * len(keys), claimed, error))
    for key, outcome in zip(claimed, outcomes, strict=True):
        if isinstance(outcome, Exception):
            fail(key, outcome)
    return None


class Work(ABC):
    name: str  # It is stored with failures and labels the metrics, so it never changes.
    title: str  # What `doctor` calls the rows.
    priority = 0
    queue = tasks.INBOX_QUEUE
    must_finish = False  # Whether a failed row makes `doctor` fail, and not only warn.

    @abstractmethod
    def due(self) -> QuerySet[Any]:
        """Returns the rows whose `due_at` has come."""

    @abstractmethod
    def run(self) -> bool:
        """Takes one turn in a worker that was woken. Returns whether to wake one again."""

    @abstractmethod
    def failed(self) -> QuerySet[Any]:
        """Returns what is out of attempts. Its model's admin has a `replay` action."""

    def waiting(self) -> QuerySet[Any]:
        """Returns the due rows that a worker may claim."""
        return self.due()

    def wake(self, priority: int | None = None, *, rest: float = tasks.REST) -> None:
        """Has a worker look for due rows once the current transaction has committed."""
        task = tasks.app.signature(self.name, queue=self.queue)
        tasks.wake(task, priority=self.priority if priority is None else priority, rest=rest)

    def sweep(self) -> bool:
        """Wakes a worker for what is due, and does itself the inbox's work that no worker has come for."""
        if is_due := self.waiting().exists():
            self.wake()
        grace = timedelta(seconds=settings.BELFRY_SEND_SWEEP_INTERVAL)
        while is_due and self.queue == tasks.INBOX_QUEUE:
            if not (self.waiting().filter(due_at__lte=timezone.now() - grace).exists() and self.run()):
                break
        return is_due


class LockedWork(Work):
    """Work whose claim is a lock in its step's transaction, so a worker that dies gives it back at once.

    A row whose step raises is left as it is. A `Failure` keeps it out of claims, and has it retried alone.
    """

    must_finish = True

    @abstractmethod
    def step(self, rows: list[Any], limit: int) -> int:
        """Changes about `limit` things. Returns 0 if it could do nothing, and `limit` if much is left."""

    def claim(self, due: QuerySet[Any], limit: int) -> list[Any]:
        """Returns the rows for one step, each of which has a `pk`."""
        return list(due.select_for_update(skip_locked=True).order_by("due_at", "pk")[:1])

    def waiting(self) -> QuerySet[Any]:
        return self.due().filter(~Exists(self.failures().filter(key=Cast(OuterRef("pk"), TextField()))))

    def failures(self) -> QuerySet[Failure]:
        return Failure.objects.filter(kind=self.name)

    def failed(self) -> QuerySet[Failure]:
        return self.failures().filter(retry_at=None)

    def run(self) -> bool:
        """Mentions need this process, so it takes small steps and leaves large work to the sweep."""
        limit = min(settings.BELFRY_FIRST_PART_SIZE, settings.BELFRY_CHUNK_SIZE)
        return all(0 < self.take(limit=limit) < limit for _ in range(STEPS))

    def sweep(self) -> bool:
        """Does all that is due, in the schedule's process. Returns whether there was any."""
        return self.waiting().exists() and sum(iter(self.take, 0)) > 0

    def take(self, chosen: Q = Q(), *, limit: int | None = None) -> int:  # noqa: B008
        """Claims rows and makes one step. Returns the step's count, which is 0 if nothing was due."""

        def advance(claimed: list[Any], only: Sequence[Any]) -> int:
            due = self.waiting().filter(Q(pk__in=only) if only else chosen)
            try:
                return self._advance(due, claimed, limit)
            except OUTAGES as error:
                if not (claimed and was_too_slow(error)):
                    raise
                # They would be first in every claim. Trying each half would wait as long again.
                for pk in claimed:
                    self._fail(pk, error)
                return 1

        count = isolate(advance, self._fail)
        return 1 if count is None else count

    def retry(self, failure: Failure) -> None:
        @atomic
        def advance() -> None:
            # Whoever deletes the failure has the claim, and an error brings the failure back.
            if self.failures().filter(key=failure.key, retry_at=failure.retry_at).delete()[0]:
                self._advance(self.due().filter(pk=failure.key), [], None)

        try:
            advance()
        except Exception as error:
            if isinstance(error, OUTAGES) and not was_too_slow(error):
                raise
            self._fail(failure.key, error)

    @atomic
    def _advance(self, due: QuerySet[Any], claimed: list[Any], limit: int | None) -> int:
        limit = limit or settings.BELFRY_CHUNK_SIZE
        rows = self.claim(due, limit)
        claimed[:] = [row.pk for row in rows]
        return self.step(rows, limit) if rows else 0

    @atomic
    def _fail(self, pk: Any, error: Exception) -> None:
        key = str(self.due().model._meta.pk.get_db_prep_value(pk, connection))
        failure, _ = Failure.objects.select_for_update().get_or_create(kind=self.name, key=key)
        failure.error = type(error).__name__  # Its message may quote a user's text.
        if isinstance(error, RateLimited):  # Overload is not the row's fault, so it costs no attempt.
            failure.retry_at = timezone.now() + _WAIT_AFTER_OVERLOAD
        else:
            failure.attempts += 1
            failure.retry_at = backoff(failure.attempts) if failure.attempts < ATTEMPTS else None
            errors.labels(self.name).inc()
            logger.error("Attempt %d at %s failed.", failure.attempts, failure, exc_info=error)
        failure.save()


def retry_failures() -> bool:
    """Gives each row whose backoff has ended another attempt. Returns whether there was any."""
    locked = _locked_kinds()
    due = Failure.objects.filter(kind__in=locked, retry_at__lte=timezone.now()).order_by("retry_at")
    failures = list(due[: settings.BELFRY_CHUNK_SIZE])
    for failure in failures:
        locked[failure.kind].retry(failure)
    return bool(failures)


def replay(failures: QuerySet[Failure]) -> None:
    """Has the rows tried again within a second, with a fresh set of attempts."""
    failures.update(attempts=0, retry_at=timezone.now())


def forget_settled_failures() -> None:
    """Forgets those whose rows have since been deleted or put off, as by an erasure or a new snooze."""
    for work in _locked_kinds().values():
        due = work.due().annotate(as_key=Cast("pk", TextField())).values("as_key")
        if work.failed().exists():
            work.failed().exclude(key__in=due).delete()


def _locked_kinds() -> dict[str, LockedWork]:
    return {name: work for name, work in kinds.items() if isinstance(work, LockedWork)}
