"""The engine's Celery tasks, and the sweeper that stands in for the broker."""

import logging
import time
from collections.abc import Callable, Sequence
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from core.background import bulk
from core.background.tasks import app, wake
from notifications import events
from notifications.engine import lanes, losses, overload, queue, release, retract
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
    if _while_small(retract.step):
        wake(process_retractions, priority=Priority.LOW)


@app.task
def process_losses() -> None:
    if _while_small(losses.step):
        wake(process_losses, priority=Priority.LOW)


@app.task
def process_releases() -> None:
    if _while_small(release.step):
        wake(process_releases, priority=Priority.LOW)


def drain() -> None:
    """Does all that is due, here and now. For commands and tests that have no worker."""
    while bulk.sweep() | sweep_retractions() | sweep_losses() | _process_sends() | sweep_releases():
        pass


def sweep_sends() -> None:
    """Wakes a worker for what is due, and does itself what no worker has come for."""
    if not lanes.due().exists():
        return
    wake(process_sends)
    grace = timedelta(seconds=settings.BELFRY_SEND_SWEEP_INTERVAL)
    while lanes.due(timezone.now() - grace).exists() and _process_sends():
        pass


def help_with_sends() -> None:
    """In the schedule's process, so that a long send never takes the inbox process that mentions need."""
    while queue.take_chunks():
        pass


def sweep_retractions() -> bool:
    """Large ones are the schedule's work too, and so is all that the broker lost."""
    return retract.due().exists() and sum(iter(retract.step, 0)) > 0


def sweep_losses() -> bool:
    return losses.due().exists() and sum(iter(losses.step, 0)) > 0


def on_access_lost(rooms: Sequence[str], user_ids: Sequence[str] | None) -> None:
    if losses.begin(rooms, user_ids):
        wake(process_losses, priority=Priority.LOW)


def sweep_releases() -> bool:
    return release.due().exists() and sum(iter(release.step, 0)) > 0


def _process_sends() -> bool:
    """Returns whether there may be more."""
    claim_size, must_come_back = settings.BELFRY_CLAIM_SIZE, False
    for count in range(1, _STEPS + 1):
        fair = count % _FAIR_EVERY == 0
        step = queue.step(claim_size=claim_size, fair=fair)
        must_come_back |= bool(step.postponed)
        if not step.sends and not fair:
            if not must_come_back:
                return False
            time.sleep(events.BUSY_PAUSE)
            must_come_back = False
        if step.shared:
            wake(take_one_page, priority=Priority.LOW)
        if step.full and 2 * step.postponed > step.sends:
            # Another process is serving the same people. More claims would only take the CPU from it.
            claim_size = max(1, claim_size // 4)
            time.sleep(events.BUSY_PAUSE)
        elif step.full and count == 1:
            wake(process_sends, priority=Priority.LOW)  # there is enough for another process
            if overload.level():
                claim_size = settings.BELFRY_OVERLOAD_CLAIM_SIZE
    if must_come_back:
        time.sleep(events.BUSY_PAUSE)  # or the next task would find nothing due
    return True


def _while_small(step: Callable[..., int]) -> bool:
    """Mentions need this process, so large work is left to the sweep. Says if more small work waits."""
    limit = min(settings.BELFRY_FIRST_PART_SIZE, settings.BELFRY_CHUNK_SIZE)
    return all(0 < step(limit=limit) < limit for _ in range(_STEPS))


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
