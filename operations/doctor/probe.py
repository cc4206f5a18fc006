"""Sends something along the path that notifications take, without any user seeing it."""

import asyncio
import time
from collections.abc import Iterator

from channels.layers import get_channel_layer
from django.conf import settings
from filelock import FileLock, Timeout

from core.background.tasks import wake
from core.db.transactions import borrowed_connection
from notifications import catalog, services
from notifications.models import Send, SendStatus
from notifications.retention import expiry
from operations.doctor.findings import Caution, Finding
from operations.tasks import PROBE_ROOM, answer_probe
from realtime.events import layer
from realtime.services import directory

_POLL_INTERVAL = 0.05
_ASK_AGAIN_AFTER = 1


def whole_path(timeout: float) -> Iterator[Finding]:
    runner = "belfry serve" if settings.BELFRY_EMBEDDED else "belfry worker"
    if (not settings.BELFRY_EMBEDDED or _embedded_server_runs()) and not _send_is_processed(timeout):
        yield Finding(
            f"No worker processed a send within {timeout:g} s.",
            f"Start or restart `{runner}` with these same settings, and read its log.",
        )
    elif not asyncio.run(_event_comes_back(timeout)):
        yield Finding(
            "A task did not come back through the broker, a worker and the channel layer.",
            "Give every process the same REDIS_URL and BELFRY_REDIS_PREFIX.",
        )


def web_servers() -> Iterator[Finding]:
    if settings.BELFRY_EMBEDDED:
        if not _embedded_server_runs():
            yield Caution("No server is running, so its worker was not probed.", "Start `belfry serve`.")
        return
    overview = directory.overview()
    if overview["unanswered"]:
        yield Finding(
            f"These did not answer on the channel layer: {', '.join(overview['unanswered'])}.",
            "Restart them. One that was killed drops out after BELFRY_LEASE_TIME.",
        )
    elif not overview["by_server"]:
        yield Caution("No web server is running.", "Start `belfry serve` with these same settings.")
    for server, sockets in overview["by_server"].items():
        if sockets >= settings.BELFRY_MAX_CONNECTIONS:
            yield Caution(f"{server} is full.", "Add a web process, or raise BELFRY_MAX_CONNECTIONS.")


def _embedded_server_runs() -> bool:
    try:
        with FileLock(settings.BELFRY_DATA_DIR / "server.lock", timeout=0):
            return False
    except Timeout:
        return True


def _send_is_processed(timeout: float) -> bool:
    probe = Send.objects.filter(id=services.notify(type=catalog.SYSTEM, message="Probe", recipients=[]))
    deadline = time.monotonic() + timeout
    try:
        while not probe.filter(status=SendStatus.DONE).exists():
            if time.monotonic() > deadline:
                return False
            time.sleep(_POLL_INTERVAL)
        return True
    finally:
        expiry.delete_sends(probe)


async def _event_comes_back(seconds: float) -> bool:
    """A worker stores an event, and this process listens for it as a hub would."""
    channel_layer = get_channel_layer()
    try:
        async with asyncio.timeout(seconds):
            channel = await channel_layer.new_channel()
            await channel_layer.group_add(layer.room_group(PROBE_ROOM), channel)
            heard = asyncio.create_task(channel_layer.receive(channel))
            while not heard.done():  # The layer does not say when a subscription has begun.
                await asyncio.to_thread(_ask)
                await asyncio.wait([heard], timeout=_ASK_AGAIN_AFTER)
            await channel_layer.flush()
            return heard.exception() is None
    except TimeoutError:
        return False


def _ask() -> None:
    with borrowed_connection():
        if settings.BELFRY_EMBEDDED:  # Its broker and its layer do not leave a process.
            answer_probe()
        else:
            wake(answer_probe)
