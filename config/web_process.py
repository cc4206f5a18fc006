"""What makes a process a web server, whichever server program runs it."""

import gc
import logging
from contextlib import suppress
from typing import Any

from channels.routing import ProtocolTypeRouter
from django.conf import settings
from django.core.management import CommandError
from django.db import close_old_connections
from django.urls import get_resolver
from filelock import FileLock, Timeout
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from config.celery import start_embedded_worker
from config.http import ThreadedHandler
from core.commands import ensure_migrated
from core.db import patience

logger = logging.getLogger(__name__)

_FILES_BESIDES_SOCKETS = 1024

_embedded_lock = FileLock(settings.BELFRY_DATA_DIR / "server.lock", thread_local=False)


def prepare() -> None:
    """Raises CommandError if this process cannot serve."""
    if settings.BELFRY_EMBEDDED and not _embedded_lock.is_locked:
        try:
            _embedded_lock.acquire(timeout=1)
        except Timeout:
            raise CommandError(
                f"Another Belfry server is using {settings.BELFRY_DATA_DIR}. The embedded mode passes events in "
                "memory, so it runs one web process. For more, set DATABASE_URL and REDIS_URL."
            ) from None
    if settings.BELFRY_EMBEDDED:
        ensure_migrated()
    _raise_open_file_limit()


def start() -> Any:
    prepare()
    patience.give_up_after(settings.BELFRY_DATABASE_TIMEOUT)
    close_old_connections()
    if settings.BELFRY_EMBEDDED:
        start_embedded_worker()
    application = ProtocolTypeRouter({"http": ThreadedHandler()})
    _ = get_resolver().url_patterns  # imports every view now, and not during the first request
    _calm_garbage_collector()
    if settings.BELFRY_TRUSTED_PROXIES:
        return ProxyHeadersMiddleware(application, trusted_hosts=settings.BELFRY_TRUSTED_PROXIES)
    return application


def _raise_open_file_limit() -> None:
    try:
        import resource  # noqa: PLC0415
    except ImportError:  # Windows has no such limit
        return
    needed = settings.BELFRY_MAX_CONNECTIONS + _FILES_BESIDES_SOCKETS
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return
    with suppress(ValueError, OSError):
        wanted = 2 * needed if hard == resource.RLIM_INFINITY else min(2 * needed, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        soft = wanted
    if soft < needed:
        logger.warning(
            "The open-file limit is %d, too low for BELFRY_MAX_CONNECTIONS=%d. Raise it to %d with `ulimit -n`.",
            soft,
            settings.BELFRY_MAX_CONNECTIONS,
            needed,
        )


def _calm_garbage_collector() -> None:
    """A full collection stops every socket for as long as it takes to walk all objects."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 5, 1000)
