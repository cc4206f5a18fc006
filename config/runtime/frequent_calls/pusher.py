"""Queues the triggers of Pusher's HTTP API, so that they share commits as Belfry's own publishes do."""

import asyncio
import logging
import time

from django.conf import settings

from config.runtime import request_bodies
from config.runtime.frequent_calls.headers import CommonHeaders
from config.runtime.http_threads import Send, ThreadedHandler
from config.runtime.request_bodies import Message, Receive
from core.db.transactions import OUTAGES
from core.errors import Problem
from core.http import addresses, bodies, request_id
from core.http.middleware import outage_problem
from core.text.jsontext import Json, dumps, loads
from operations import refused_calls
from operations.middleware import Answered, record
from pusher_protocol.http import triggering
from pusher_protocol.http.signed import Call
from realtime.gateway.call_queue import CallQueue
from realtime.gateway.threads import Threads

logger = logging.getLogger(__name__)

_VIEW = "pusher_protocol.http.views.trigger"


class WithPusherTriggers(ThreadedHandler):
    """It stands behind Belfry's own frequent calls, which therefore never pass it."""

    def __init__(self) -> None:
        super().__init__()
        self._common_headers = CommonHeaders()
        self._answered: list[Answered] = []
        self._queue: CallQueue[Call, Json] = CallQueue(
            triggering.run,
            threads=Threads("pusher-calls", 1),
            aside_threads=Threads("locked-pusher-calls", 2),
            weigh=lambda call: 1 + len(call.body) // 1024,
        )

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:  # type: ignore[override]
        path = scope["path"].removeprefix(scope.get("root_path", ""))
        if not (found := scope["method"] == "POST" and triggering.PATH.fullmatch(path)):
            await super().__call__(scope, receive, send)
            return
        headers, scheme = dict(scope["headers"]), scope.get("scheme", "http")
        common = self._common_headers.get(scheme, headers.get(b"host", b""), None)
        if common is None or not _is_small(headers):
            await super().__call__(scope, receive, send)
            return
        try:
            body = await request_bodies.read_small(scope, receive)
        except ConnectionResetError:
            return
        except Problem as problem:
            await self.refuse(problem, scope, receive, send)
            return
        started, address = time.perf_counter(), addresses.in_scope(scope)
        call = Call("POST", path, scope["query_string"].decode("latin1"), body, address, found["app_id"])
        try:
            status, answer, own_headers = 200, dumps(await self._queue.submit(call, subject=call)), {}
        except (Problem, *OUTAGES) as error:
            refusal = error if isinstance(error, Problem) else outage_problem(error)
            status, answer, own_headers = (
                refusal.status,
                dumps({"error": refusal.describe()}),
                refusal.headers,
            )
        except Exception as error:
            # It has changed nothing. If the fault comes again, Django reports it like any other.
            logger.warning("A trigger failed in its batch, and is run alone.", exc_info=error)
            await super().__call__(scope, request_bodies.again(body), send)
            return
        call_id = request_id.given_or_new(headers.get(b"x-request-id", b"").decode("latin1"))
        route, seconds = f"/apps/<str:app_id>/{found['name']}", time.perf_counter() - started
        self._note(
            Answered("POST", route, _VIEW, scheme, status, address, call_id, len(body), len(answer), seconds)
        )
        if status >= 400:
            refused_calls.note("POST", route, status, loads(answer), "", call_id)
        sent = [*common, (b"Content-Length", b"%d" % len(answer)), (b"X-Request-ID", call_id.encode())]
        sent += [(name.encode(), value.encode()) for name, value in own_headers.items()]
        await send({"type": "http.response.start", "status": status, "headers": sent})
        await send({"type": "http.response.body", "body": answer})

    def _note(self, answered: Answered) -> None:
        if not self._answered:
            asyncio.get_running_loop().call_soon(self._record)
        self._answered.append(answered)

    def _record(self) -> None:
        answered, self._answered = self._answered, []
        record(answered)


def _is_small(headers: dict[bytes, bytes]) -> bool:
    length, most = (
        headers.get(b"content-length", b""),
        min(bodies.SMALL_BYTES, settings.BELFRY_MAX_BODY_BYTES),
    )
    return b"transfer-encoding" not in headers and length.isdigit() and int(length) <= most
