"""Work that recurs. Apps register it in `ready()`; workers and the embedded server run it."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from core.db.timeouts import without_timeout
from core.db.transactions import OUTAGES, borrowed_connection
from core.models import PeriodicTask

logger = logging.getLogger(__name__)

_PERIODIC_POLL_INTERVAL = 5
# A periodic task whose worker died, or that failed, is due again after this long at the latest.
_PERIODIC_RETRY = timedelta(minutes=10)


@dataclass(frozen=True)
class Job:
    name: str
    interval: float
    run: Callable[[], object]


sweeps: dict[str, Job] = {}
periodic_tasks: dict[str, Job] = {}
purges: list[Callable[[], object]] = []


def add_sweep(name: str, run: Callable[[], object], *, every: float) -> None:
    """Frequent and quick. Each worker runs it on a thread of its own, so several run at once."""
    sweeps[name] = Job(name, every, run)


def add_periodic_task(name: str, run: Callable[[], object], *, every: float) -> None:
    """Rare and perhaps slow. One worker runs it each time, and it must bear being run twice."""
    periodic_tasks[name] = Job(name, every, run)


def add_purge(name: str, run: Callable[[], object], *, every: float) -> None:
    """Adds a periodic task that deletes what is past its retention. `belfry retention` runs it too."""
    add_periodic_task(name, run, every=every)
    purges.append(run)


def run_periodic_tasks() -> None:
    known = dict(PeriodicTask.objects.values_list("name", "due_at"))
    if missing := [PeriodicTask(name=name) for name in periodic_tasks if name not in known]:
        PeriodicTask.objects.bulk_create(missing, ignore_conflicts=True)
    for job in periodic_tasks.values():
        if job.name not in known or known[job.name] <= timezone.now():
            _run_if_due(job)


def start(stop: threading.Event) -> list[threading.Thread]:
    jobs = [*sweeps.values(), Job("periodic_tasks", _PERIODIC_POLL_INTERVAL, run_periodic_tasks)]
    return [start_job(job, stop) for job in jobs]


def start_job(job: Job, stop: threading.Event) -> threading.Thread:
    thread = threading.Thread(target=_repeat, args=(job, stop), name=job.name, daemon=True)
    thread.start()
    return thread


def _run_if_due(job: Job) -> None:
    started, interval = timezone.now(), timedelta(seconds=job.interval)
    row = PeriodicTask.objects.filter(name=job.name)
    if not row.filter(due_at__lte=started).update(due_at=started + min(interval, _PERIODIC_RETRY)):
        return
    try:
        with without_timeout():
            job.run()
    except Exception as error:
        logger.exception("The periodic task %s failed.", job.name)
        row.update(error=type(error).__name__)
    else:
        row.update(due_at=started + interval, finished_at=timezone.now(), error="")


def _repeat(job: Job, stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            with borrowed_connection():
                job.run()
        except OUTAGES as error:
            logger.warning("The database failed the job %s: %s", job.name, error)
        except Exception:
            logger.exception("The job %s failed.", job.name)
        stop.wait(job.interval)
