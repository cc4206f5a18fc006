"""Sends as a kind of background work, and the help that a long one gets from other processes."""

import logging
import time
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from core.background import bulk, runner
from notifications import events
from notifications.engine import lanes, overload, queue
from notifications.engine.losses import access_losses
from notifications.engine.release import releases
from notifications.engine.retract import retractions
from notifications.models import Priority, Send, SendStatus

logger = logging.getLogger(__name__)

# Every fifth step goes to the lane that has waited longest, so that none starves.
_FAIR_EVERY = 5
# A send that is put off for longer is left to the sweep.
_WORTH_WAITING = timedelta(seconds=0.3)
# After a claim that had to wait, a process claims only from the head of the line for this long.
_CROWDED_SECONDS = 1


class Sends(runner.Work):
    """A send keeps its attempts and its error in its own row, where its sender can read them."""

    name = "sends"
    title = "Sends"
    _crowded_until = 0.0

    def due(self) -> QuerySet[Send]:
        return lanes.due()

    def failed(self) -> QuerySet[Send]:
        return Send.objects.filter(status=SendStatus.FAILED)

    def run(self) -> bool:
        claim_size, come_back_by = settings.BELFRY_CLAIM_SIZE, None
        for count in range(1, runner.STEPS + 1):
            if time.monotonic() < self._crowded_until and lanes.is_head_taken():
                # Another process is serving the same people. More claims would only take the CPU from it.
                time.sleep(events.BUSY_PAUSE)
                continue
            began, fair = timezone.now(), count % _FAIR_EVERY == 0
            step = queue.step(claim_size=claim_size, fair=fair)
            if step.next_at and step.next_at < began + _WORTH_WAITING:
                come_back_by = max(step.next_at, come_back_by or began)
            if not step.sends and not fair:
                if come_back_by is None or come_back_by <= began:
                    return False
                time.sleep(events.BUSY_PAUSE)
            elif step.crowded:
                self._crowded_until = time.monotonic() + _CROWDED_SECONDS
                time.sleep(events.BUSY_PAUSE)
            elif step.full and count == 1:
                self.wake(Priority.LOW)  # There is enough for another process.
                if overload.level():
                    claim_size = settings.BELFRY_OVERLOAD_CLAIM_SIZE
        if come_back_by and come_back_by > timezone.now():
            time.sleep(events.BUSY_PAUSE)  # Otherwise the next task would find nothing due.
        return True


sends = runner.register(Sends())


def help_with_sends() -> None:
    """Runs in the schedule's process, so that a long send never takes the process that mentions need."""
    while queue.deliver_page():
        pass


def drain() -> None:
    """Does all that is due in the inbox, here and now, for commands and tests that have no worker."""
    steps = bulk.jobs.sweep, retractions.sweep, access_losses.sweep, sends.run, releases.sweep
    while sum(step() for step in (runner.retry_failures, runner.kinds["expiries"].sweep, *steps)):
        pass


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
