"""Serves Django over ASGI from a bounded set of threads.

Django's own handler starts a thread for each request and changes threads twice for each middleware. Here
a request changes threads once. BELFRY_HTTP_THREADS of them work at a time, besides those in
`core.http.thread_pools`.
"""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

from django.conf import settings
from django.core import signals
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.db import close_old_connections
from django.http import FileResponse, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.urls import set_script_prefix

from accounts.auth import keys
from config.runtime import request_bodies
from config.runtime.request_bodies import Body, Message, Receive
from core.db import timeouts
from core.db.transactions import borrowed_connection
from core.errors import Busy, Problem, Unavailable
from core.http import addresses, bodies, thread_pools
from core.http.responses import early_refusal
from core.throttling import limits
from operations import refused_calls

Send = Callable[[Message], Awaitable[None]]

_POLLING = "/api/v1/sync"


class ThreadedHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        ordinary = settings.BELFRY_HTTP_THREADS
        # A thread is started only when none is idle, so a quiet server has few of them.
        self._threads = ThreadPoolExecutor(ordinary + thread_pools.most_threads(), thread_name_prefix="http")
        self._places = asyncio.Semaphore(ordinary)
        # Calls with an API key wait here first. That leaves users a quarter of the places, and a short line.
        self._backends_places = asyncio.Semaphore(max(1, ordinary * 3 // 4))
        self._downloads = ThreadPoolExecutor(ordinary, thread_name_prefix="download")
        self._exports = ThreadPoolExecutor(1, thread_name_prefix="export")  # More would only share the GIL.
        self._unanswered = 0  # This counts those that have a place among the HTTP threads, or wait for one.

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:  # type: ignore[override]
        if _route(scope) == "/healthz":
            # This is answered here, so that a process whose threads all wait for the database is not taken
            # for dead.
            healthy = HttpResponse(b'{"status":"ok"}', content_type="application/json")
            await self._send(healthy, receive, send)
            return
        try:
            async with request_bodies.read(scope, receive) as body:
                response = await self._answer(scope, body)
        except ConnectionResetError:
            return
        except Problem as problem:
            response = _refusal(scope, problem)
        await self._send(response, receive, send)

    async def refuse(self, problem: Problem, scope: Message, receive: Receive, send: Send) -> None:
        await self._send(_refusal(scope, problem), receive, send)

    async def _answer(self, scope: Message, body: Body) -> HttpResponseBase:
        is_poll = scope["method"] == "POST" and _route(scope) == _POLLING
        if is_poll and self._unanswered >= settings.BELFRY_MAX_WAITING_POLLS:
            # Clients poll when their sockets time out, which is the very moment at which there is no time.
            limits.hits.labels("polls").inc()
            return _refusal(scope, Unavailable(retry_after=random.randint(5, 15)))
        arrived = time.monotonic()
        if not _has_key(scope):
            return await self._take_turn(scope, body, arrived, on_vacating=lambda: None)
        await self._backends_places.acquire()
        return await self._take_turn(scope, body, arrived, on_vacating=self._backends_places.release)

    async def _take_turn(
        self, scope: Message, body: Body, arrived: float, *, on_vacating: Callable[[], None]
    ) -> HttpResponseBase:
        loop = asyncio.get_running_loop()
        self._unanswered += 1
        try:
            await self._places.acquire()
        except asyncio.CancelledError:
            self._unanswered -= 1
            on_vacating()
            raise

        @cache  # It counts once: when the request moves to a slow pool, or else when it is answered.
        def vacate() -> None:
            self._unanswered -= 1
            self._places.release()
            on_vacating()

        try:
            on_moving = partial(loop.call_soon_threadsafe, vacate)
            return await loop.run_in_executor(self._threads, self._respond, scope, body, arrived, on_moving)
        finally:
            vacate()

    def _respond(
        self, scope: Message, body: Body, arrived: float, on_moving: Callable[[], object]
    ) -> HttpResponseBase:
        if timeouts.gave_up_since(arrived):
            # It has waited in line behind requests that waited in vain, and would only wait as long again.
            return _refusal(scope, Unavailable(retry_after=2))
        with thread_pools.request(addresses.for_limits(addresses.in_scope(scope)), on_moving=on_moving):
            try:
                if body.size > bodies.SMALL_BYTES:
                    thread_pools.move_to(
                        thread_pools.UPLOADS if body.is_upload else thread_pools.LARGE_BODIES
                    )
            except Busy as problem:
                return _refusal(scope, problem)
            set_script_prefix(get_script_prefix(scope))
            signals.request_started.send(sender=type(self), scope=scope)
            request, refusal = self.create_request(scope, body.file)
            response = refusal if request is None else self.get_response(request)
            assert response is not None
            if isinstance(response, FileResponse):
                response.block_size = self.chunk_size
            if response.streaming:
                close_old_connections()
            else:
                response.close()
            return response

    async def _send(self, response: HttpResponseBase, receive: Receive, send: Send) -> None:
        headers = [(name.encode("ascii"), value.encode("latin1")) for name, value in response.items()]
        headers += [
            (b"Set-Cookie", cookie.OutputString().encode("ascii")) for cookie in response.cookies.values()
        ]
        await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
        if isinstance(response, HttpResponse):
            await send({"type": "http.response.body", "body": response.content})
        else:
            assert isinstance(response, StreamingHttpResponse)
            await self._stream(response, receive, send)

    async def _stream(self, response: StreamingHttpResponse, receive: Receive, send: Send) -> None:
        """Sends one chunk at a time, so that streams take turns, and a slow reader holds no thread."""
        threads = self._downloads if isinstance(response, FileResponse) else self._exports
        in_thread = partial(asyncio.get_running_loop().run_in_executor, threads)
        gone, chunks = asyncio.ensure_future(receive()), iter(response)
        try:
            while not gone.done():
                if (chunk := await in_thread(_next_chunk, chunks)) is None:
                    await send({"type": "http.response.body"})
                    return
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
        finally:
            gone.cancel()
            await in_thread(response.close)


def _route(scope: Message) -> str:
    return scope["path"].removeprefix(scope.get("root_path", "")).rstrip("/")


def _has_key(scope: Message) -> bool:
    return f" {keys.PREFIX}".encode() in dict(scope["headers"]).get(b"authorization", b"")


def _next_chunk(chunks: Iterator[bytes]) -> bytes | None:
    with borrowed_connection():
        return next(chunks, None)


def _refusal(scope: Message, problem: Problem) -> HttpResponse:
    headers = dict(scope["headers"])
    if _route(scope).startswith(refused_calls.API_PATHS):
        authorization = headers.get(b"authorization", b"").decode("latin-1")
        body = {"error": problem.describe()}
        refused_calls.note(scope["method"], "(before routing)", problem.status, body, authorization)
    return early_refusal(problem, origin=headers.get(b"origin", b"").decode("latin-1"))
