"""What makes a process a web server, whichever server program runs it."""

import functools
import logging
import resource
import sys
import threading
from contextlib import suppress
from typing import Any

from channels.routing import ProtocolTypeRouter
from django.conf import settings
from django.core.management import CommandError
from django.db import close_old_connections
from filelock import FileLock, Timeout
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from config.celery import start_embedded_worker
from config.runtime import gc_tuning, prefix
from config.runtime.frequent_calls.handler import FrequentCalls
from config.runtime.frequent_calls.pusher import WithPusherTriggers
from core.background import schedule
from core.commands import ensure_migrated
from core.db import timeouts
from operations import refused_calls
from pusher_protocol.gateway import consumer as pusher
from pusher_protocol.gateway import server as pusher_server
from realtime.gateway import process
from realtime.gateway.consumer import GatewayConsumer

logger = logging.getLogger(__name__)

ONE_PROCESS_ONLY = (
    "The embedded mode passes events in memory, so it runs one web process. "
    "For more, set DATABASE_URL and REDIS_URL."
)

_FILES_BESIDES_SOCKETS = 1024

_embedded_lock = FileLock(settings.BELFRY_DATA_DIR / "server.lock", thread_local=False)


@functools.cache
def prepare() -> None:
    """Raises CommandError if this process cannot serve."""
    if settings.BELFRY_EMBEDDED:
        try:
            _embedded_lock.acquire(timeout=1)
        except Timeout:
            raise CommandError(
                f"Another server is using {settings.BELFRY_DATA_DIR}. {ONE_PROCESS_ONLY}"
            ) from None
        ensure_migrated()
    _raise_open_file_limit()


def start() -> Any:
    prepare()
    timeouts.give_up_after(settings.BELFRY_DATABASE_TIMEOUT)
    close_old_connections()
    if settings.BELFRY_EMBEDDED:
        start_embedded_worker()
    else:  # A web process gives out seqs even while no worker runs.
        schedule.start_job(schedule.sweeps["notice_restores"], threading.Event())
    refused_calls.start()
    pusher_server.plug_in()
    own_protocol = GatewayConsumer.as_asgi()

    def serve_socket(scope: Any, receive: Any, send: Any) -> Any:
        # It is no coroutine, since each socket would keep that in memory.
        return (pusher.PusherConsumer() if pusher.is_for(scope) else own_protocol)(scope, receive, send)

    router = ProtocolTypeRouter({"http": FrequentCalls(WithPusherTriggers()), "websocket": serve_socket})
    if settings.BELFRY_URL_PREFIX:
        router = prefix.mounted(router)

    async def application(scope: Any, receive: Any, send: Any) -> None:
        process.gateway()
        await router(scope, receive, send)

    gc_tuning.take_over(_count_sockets)
    # A thread gives up the GIL at each step of a query, and a busy loop would keep it 5 ms each time.
    sys.setswitchinterval(0.001)
    if settings.BELFRY_TRUSTED_PROXIES:
        return ProxyHeadersMiddleware(application, trusted_hosts=settings.BELFRY_TRUSTED_PROXIES)
    return application


def _raise_open_file_limit() -> None:
    needed = settings.BELFRY_MAX_CONNECTIONS + settings.BELFRY_MAX_GUESTS + _FILES_BESIDES_SOCKETS
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return
    with suppress(ValueError, OSError):
        wanted = 2 * needed if hard == resource.RLIM_INFINITY else min(2 * needed, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        soft = wanted
    if soft < needed:
        logger.warning(
            "The open-file limit of %d is too low for BELFRY_MAX_CONNECTIONS=%d and BELFRY_MAX_GUESTS=%d. "
            "Use `ulimit -n %d`.",
            soft,
            settings.BELFRY_MAX_CONNECTIONS,
            settings.BELFRY_MAX_GUESTS,
            needed,
        )


def _count_sockets() -> int:
    return len(process.running.roster.connections) if process.running else 0
