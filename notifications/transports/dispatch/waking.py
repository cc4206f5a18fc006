"""Wakes the outbound task by name, since the task imports the very modules that wake it."""

from typing import Any

from core.background import tasks

TASK = "transports.deliver"

_signature = tasks.app.signature(TASK, queue=tasks.OUTBOUND_QUEUE)


def wake() -> None:
    tasks.wake(_signature)


def forget_wake_ups() -> int:
    """While the task has work without end, they would pile up in the broker. The sweep makes up for them."""
    with tasks.app.connection_for_write() as broker:
        channel: Any = broker.default_channel
        return channel.queue_purge(tasks.OUTBOUND_QUEUE) or 0
