"""Serves Django over ASGI from a fixed set of threads.

Django's own handler starts a thread for each request and changes threads twice for each middleware. Here
a request changes threads once, and the number of threads bounds the database connections.
"""

import asyncio
import random
import tempfile
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

from django.conf import settings
from django.core import signals
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.db import close_old_connections
from django.http import FileResponse, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.urls import set_script_prefix

from core import limits
from core.db import timeouts
from core.errors import Problem, TooLarge, Unavailable
from core.responses import problem_json

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

_POLLING = "/api/v1/sync"
_FORM_OVERHEAD_BYTES = 64 * 1024
# A client that is still sending when the answer comes may see a reset instead. Up to here we let it finish.
_DISCARDED_BYTES = 32 * 1024 * 1024


class ThreadedHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._threads = ThreadPoolExecutor(settings.BELFRY_HTTP_THREADS, thread_name_prefix="http")
        self._unanswered = 0

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:  # type: ignore[override]
        if scope["path"] in {"/healthz", "/healthz/"}:
            # Here, so that a process whose threads all wait for the database is not taken for dead.
            await self._send(HttpResponse(b'{"status":"ok"}', content_type="application/json"), send)
            return
        with tempfile.SpooledTemporaryFile(max_size=settings.BELFRY_MAX_BODY_BYTES) as body:
            try:
                await _read_body(scope, receive, body)
            except ConnectionResetError:
                return
            except TooLarge as problem:
                await self._send(_refusal(scope, problem), send)
                return
            await self._send(await self._answer(scope, body), send)

    async def _answer(self, scope: Message, body: IO[bytes]) -> HttpResponseBase:
        is_poll = scope["method"] == "POST" and scope["path"].rstrip("/") == _POLLING
        if is_poll and self._unanswered >= settings.BELFRY_MAX_WAITING_POLLS:
            # Clients poll when their sockets time out, which is the very moment at which there is no time.
            limits.hits.labels("polls").inc()
            return _refusal(scope, Unavailable(retry_after=random.randint(5, 15)))
        self._unanswered += 1
        try:
            return await self._in_thread(self._respond, scope, body, time.monotonic())
        finally:
            self._unanswered -= 1

    def _respond(self, scope: Message, body: IO[bytes], arrived: float) -> HttpResponseBase:
        if timeouts.gave_up_since(arrived):
            # It has waited in line behind requests that waited in vain, and would only wait as long again.
            return _refusal(scope, Unavailable(retry_after=2))
        set_script_prefix(get_script_prefix(scope))
        signals.request_started.send(sender=type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response = refusal if request is None else self.get_response(request)
        assert response is not None
        if isinstance(response, FileResponse):
            response.block_size = self.chunk_size
        if response.streaming:
            close_old_connections()
        else:
            response.close()
        return response

    async def _send(self, response: HttpResponseBase, send: Send) -> None:
        headers = [(name.encode("ascii"), value.encode("latin1")) for name, value in response.items()]
        headers += [
            (b"Set-Cookie", cookie.OutputString().encode("ascii")) for cookie in response.cookies.values()
        ]
        await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
        if isinstance(response, HttpResponse):
            await send({"type": "http.response.body", "body": response.content})
            return
        assert isinstance(response, StreamingHttpResponse)
        try:
            chunks = iter(response)
            while (chunk := await self._in_thread(next, chunks, None)) is not None:
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
            await send({"type": "http.response.body"})
        finally:
            await self._in_thread(response.close)

    def _in_thread(self, function: Callable[..., Any], *args: Any) -> Awaitable[Any]:
        return asyncio.get_running_loop().run_in_executor(self._threads, function, *args)


def _refusal(scope: Message, problem: Problem) -> HttpResponse:
    """An answer that passes no middleware. A page on another origin must still be able to read it."""
    response, origin = problem_json(problem), dict(scope["headers"]).get(b"origin", b"").decode("latin-1")
    if origin in settings.BELFRY_CORS_ORIGINS:
        response["Access-Control-Allow-Origin"] = origin
        response["Access-Control-Expose-Headers"] = "Retry-After"
    return response


async def _read_body(scope: Message, receive: Receive, body: IO[bytes]) -> None:
    headers = dict(scope["headers"])
    is_upload = headers.get(b"content-type", b"").startswith(b"multipart/")
    limit = settings.BELFRY_MAX_UPLOAD_BYTES if is_upload else settings.BELFRY_MAX_BODY_BYTES
    allowed = limit + _FORM_OVERHEAD_BYTES if is_upload else limit
    size, more = 0, True
    while more and size <= allowed + _DISCARDED_BYTES:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ConnectionResetError
        chunk, more = message.get("body", b""), message.get("more_body", False)
        size += len(chunk)
        if size <= allowed:
            body.write(chunk)
    if size > allowed:
        problem = f"At most {limit} bytes."
        raise TooLarge(f"The body is too large. {problem}", fields={"body": [problem]})
    if size and b"content-length" not in headers:
        # DRF takes a chunked body, which has no length, for an empty one.
        scope["headers"] = [*scope["headers"], (b"content-length", b"%d" % size)]
    body.seek(0)
