"""Wakes the outbound task by name, since the task imports the very modules that wake it."""

from core import tasks

TASK = "transports.deliver"

_signature = tasks.app.signature(TASK, queue=tasks.OUTBOUND_QUEUE)


def wake() -> None:
    tasks.wake(_signature)
