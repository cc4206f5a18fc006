"""The engine's Celery tasks, and the sweeper that stands in for the broker."""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone

from core.tasks import app, wake
from notifications.engine import lanes, overload, queue, release, retract
from notifications.models import Priority

logger = logging.getLogger(__name__)

# A task stops after this many steps and wakes another, so that the other tasks get their turn.
_STEPS = 10
# Every fifth step goes to the lane that has waited longest, so that none starves.
_FAIR_EVERY = 5


@app.task
def process_sends() -> None:
    if _process_sends():
        wake(process_sends, priority=Priority.LOW)


@app.task
def take_one_page() -> None:
    """Only one, since mentions need this process."""
    queue.take_chunks()


@app.task
def process_retractions() -> None:
    if _repeat(retract.step):
        wake(process_retractions, priority=Priority.LOW)


@app.task
def process_releases() -> None:
    if _repeat(release.step):
        wake(process_releases, priority=Priority.LOW)


def drain() -> None:
    """Does all that is due, here and now. For commands and tests that have no worker."""
    while _repeat(retract.step) | _process_sends() | _repeat(release.step):
        pass


def sweep_sends() -> None:
    _sweep(lanes.due, process_sends, _process_sends)


def help_with_sends() -> None:
    """In the schedule's process, so that a long send never takes the inbox process that mentions need."""
    while queue.take_chunks():
        pass


def sweep_retractions() -> None:
    _sweep(retract.due, process_retractions, lambda: _repeat(retract.step))


def sweep_releases() -> None:
    _sweep(release.due, process_releases, lambda: _repeat(release.step))


def _sweep(due: Callable[..., Any], task: Any, work: Callable[[], bool]) -> None:
    """Wakes a worker for what is due, and does itself what no worker has come for."""
    if not due().exists():
        return
    wake(task)
    grace = timedelta(seconds=settings.BELFRY_SEND_SWEEP_INTERVAL)
    while due(timezone.now() - grace).exists() and work():
        pass


def _process_sends() -> bool:
    """Returns whether there may be more."""
    claim_size = settings.BELFRY_CLAIM_SIZE
    for count in range(1, _STEPS + 1):
        fair = count % _FAIR_EVERY == 0
        step = queue.step(claim_size=claim_size, fair=fair)
        if not step.sends and not fair:
            return False
        if step.shared:
            wake(take_one_page, priority=Priority.LOW)
        if step.full and count == 1:
            wake(process_sends, priority=Priority.LOW)  # there is enough for another process
            if overload.level():
                claim_size = settings.BELFRY_OVERLOAD_CLAIM_SIZE
    return True


def _repeat(step: Callable[[], bool]) -> bool:
    return all(step() for _ in range(_STEPS))


class OverloadWatch:
    """Logs each change of level."""

    def __init__(self) -> None:
        self.level = overload.Level.NORMAL

    def __call__(self) -> None:
        before, self.level = self.level, overload.level()
        if self.level > before:
            logger.warning(
                "Overload: %d sends are waiting (%s).", overload.backlog(), self.level.name.lower()
            )
        elif self.level < before:
            logger.info("Overload has eased (%s).", self.level.name.lower())


watch_overload = OverloadWatch()
