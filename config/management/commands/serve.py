import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import DatabaseError

from config.management import address
from config.runtime import forking, web_process
from core.commands import check_database
from realtime.events import layer

logger = logging.getLogger(__name__)

_EXIT_MARGIN = 5


class Command(BaseCommand):
    help = "Serves HTTP and sockets. Embedded, it also migrates, and runs tasks and the schedule."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--server", choices=["uvicorn", "daphne"], default="uvicorn")
        parser.add_argument("--workers", type=int, default=1, help="Web processes. Production mode only.")
        parser.add_argument(
            "--demo",
            action="store_true",
            help="Add made-up people, turn on sign-up and the community, and print how to log in.",
        )

    def handle(self, *, host: str, port: int, server: str, workers: int, demo: bool, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be 1 or more.")
        if workers > 1 and settings.BELFRY_EMBEDDED:
            raise CommandError(web_process.ONE_PROCESS_ONLY)
        try:
            web_process.prepare()
        except DatabaseError as error:
            raise CommandError(
                f"The database in {settings.BELFRY_DATA_DIR} cannot be used: {error}."
            ) from None
        check_database()
        listening = _listen(host, port)
        url = address.url_of(host, listening.getsockname()[1])
        address.use_for_links(url)
        if settings.BELFRY_EMBEDDED and not address.is_allowed(url):
            self.stderr.write(f"Calls to {url} will be refused: its host is not in BELFRY_ALLOWED_HOSTS.")
        if demo:
            call_command("demo", url=url)
        mode = "embedded" if settings.BELFRY_EMBEDDED else "production"
        ready = partial(print, f"Belfry is serving at {url} ({mode} mode, {server}).", flush=True)
        sys.stdout.flush()
        if workers == 1:
            _serve(server, listening, ready)
        else:
            _supervise(workers, partial(_serve_as_child, server, listening, ready))


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listening = socket.create_server((host, port), family=family, backlog=socket.SOMAXCONN)
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host} port {port}: {error}. Try another --port.") from None
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def _serve(server: str, listening: socket.socket, ready: Callable[[], None]) -> None:
    program = import_module(f"realtime.servers.{server}")
    program.run(import_module("config.asgi").application, listening, ready)
    layer.flush()
    # Python waits for its threads at exit, and one may be stuck on a dead database.
    last_resort = threading.Timer(_EXIT_MARGIN, os._exit, [0])
    last_resort.daemon = True
    last_resort.start()


def _serve_as_child(server: str, listening: socket.socket, ready: Callable[[], None]) -> None:
    def stop_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=stop_with_parent, daemon=True).start()
    _serve(server, listening, ready)


def _supervise(count: int, serve: Callable[[], None]) -> None:
    """Keeps that many processes on the one socket until it is told to stop."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    children: list[multiprocessing.process.BaseProcess] = []
    while not stop.is_set():
        children = [child for child in children if child.is_alive()]
        while len(children) < count:
            children.append(forking.context().Process(target=serve))
            children[-1].start()
        stop.wait(1)
    for child in children:
        child.terminate()
    deadline = time.monotonic() + settings.BELFRY_DRAIN_TIME + settings.BELFRY_SHUTDOWN_TIMEOUT + _EXIT_MARGIN
    for child in children:
        child.join(max(0, deadline - time.monotonic()))
        child.kill()
