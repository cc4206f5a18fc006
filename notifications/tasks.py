"""Sends as a kind of background work, and the help that a long one gets from other processes."""

import logging
import time

from django.conf import settings
from django.db.models import QuerySet

from core.background import bulk, runner
from core.background.tasks import app, wake
from notifications import events
from notifications.engine import lanes, overload, queue
from notifications.engine.losses import access_losses
from notifications.engine.release import releases
from notifications.engine.retract import retractions
from notifications.models import Priority, Send, SendStatus

logger = logging.getLogger(__name__)

# Every fifth step goes to the lane that has waited longest, so that none starves.
_FAIR_EVERY = 5


class Sends(runner.Work):
    """A send keeps its attempts and its error in its own row, where its sender can read them."""

    name = "sends"
    title = "Sends"

    def due(self) -> QuerySet[Send]:
        return lanes.due()

    def failed(self) -> QuerySet[Send]:
        return Send.objects.filter(status=SendStatus.FAILED)

    def run(self) -> bool:
        claim_size, must_come_back = settings.BELFRY_CLAIM_SIZE, False
        for count in range(1, runner.STEPS + 1):
            fair = count % _FAIR_EVERY == 0
            step = queue.step(claim_size=claim_size, fair=fair)
            must_come_back |= bool(step.postponed)
            if not step.sends and not fair:
                if not must_come_back:
                    return False
                time.sleep(events.BUSY_PAUSE)
                must_come_back = False
            if step.shared:
                wake(deliver_page, priority=Priority.LOW)
            if step.full and 2 * step.postponed > step.sends:
                # Another process is serving the same people. More claims would only take the CPU from it.
                claim_size = max(1, claim_size // 4)
                time.sleep(events.BUSY_PAUSE)
            elif step.full and count == 1:
                self.wake(Priority.LOW)  # There is enough for another process.
                if overload.level():
                    claim_size = settings.BELFRY_OVERLOAD_CLAIM_SIZE
        if must_come_back:
            time.sleep(events.BUSY_PAUSE)  # Otherwise the next task would find nothing due.
        return True


sends = runner.register(Sends())


@app.task
def deliver_page() -> None:
    """Takes only one, since mentions need this process."""
    queue.deliver_page()


def help_with_sends() -> None:
    """Runs in the schedule's process, so that a long send never takes the process that mentions need."""
    while queue.deliver_page():
        pass


def drain() -> None:
    """Does all that is due in the inbox, here and now, for commands and tests that have no worker."""
    steps = bulk.jobs.sweep, retractions.sweep, access_losses.sweep, sends.run, releases.sweep
    while sum(step() for step in (runner.retry_failures, *steps)):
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
