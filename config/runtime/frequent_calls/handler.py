"""The ASGI side: recognizes a usual request, queues it, and writes its answer."""

import asyncio
import logging
import time
from typing import Any

from django.conf import settings

from accounts.api.authentication import ON_BEHALF_OF, bearer_token
from accounts.api.base import PAID
from accounts.auth import keys
from config.runtime import request_bodies
from config.runtime.frequent_calls import batches
from config.runtime.frequent_calls.batches import Job, UnusualError
from config.runtime.frequent_calls.headers import CommonHeaders, Headers
from config.runtime.frequent_calls.routes import Route, Routes
from config.runtime.http_threads import Send, ThreadedHandler
from config.runtime.request_bodies import Message, Receive
from core.api.answers import Answer
from core.db.transactions import OUTAGES
from core.errors import Problem, Unauthenticated
from core.http import addresses, bodies, request_id
from core.http.middleware import outage_problem
from core.text.jsontext import dumps
from operations import refused_calls
from operations.middleware import Answered, record
from realtime.gateway.call_queue import CallQueue
from realtime.gateway.threads import Threads

logger = logging.getLogger(__name__)

_UNUSUAL_HEADERS = frozenset(
    {b"cookie", ON_BEHALF_OF.lower().encode(), b"transfer-encoding", b"x-requested-with"}
)
_JSON = frozenset({b"application/json", b"application/json; charset=utf-8"})
# A body is parsed here before the rate limit is spent, so what a user can send must be cheap to parse.
_USERS_BODY_BYTES = 8 * 1024
_THREADS = 3
_PARALLEL_READS = 2  # One slow read then holds up only those in its own batch.


class FrequentCalls:
    def __init__(self, ordinary: ThreadedHandler) -> None:
        self._ordinary = ordinary
        self._routes = Routes()
        self._common_headers = CommonHeaders()
        self._most_bytes = min(bodies.SMALL_BYTES, settings.BELFRY_MAX_BODY_BYTES)
        self._most_users_bytes = min(self._most_bytes, _USERS_BODY_BYTES)
        self._answered: list[Answered] = []
        # Users have queues and threads of their own, which a busy backend cannot take.
        self._queues: dict[tuple[Any, bool], CallQueue[Job, Answer]] = {}
        for by_key in (True, False):
            threads, aside_threads = Threads("calls", _THREADS), Threads("locked_calls", 2)
            for route in self._routes:
                self._queues[route.frequent.service, by_key] = CallQueue(
                    batches.run,
                    threads=threads,
                    aside_threads=aside_threads,
                    weigh=lambda job: 1 + len(job.body) // 1024,
                    parallel=1 if route.frequent.writes else _PARALLEL_READS,
                )

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if (usual := self._recognize(scope)) is None:
            await self._ordinary(scope, receive, send)
            return
        job, common = usual
        try:
            job.body = await request_bodies.read_small(scope, receive)
        except ConnectionResetError:
            return
        except Problem as problem:
            await self._ordinary.refuse(problem, scope, receive, send)
            return
        started = time.perf_counter()
        if (answer := await self._answer(job)) is None:
            handed_on = {**scope, PAID: True} if job.has_paid else scope
            await self._ordinary(handed_on, request_bodies.again(job.body), send)
            return
        body = dumps(answer.data)
        headers = [
            *common,
            (b"Content-Length", b"%d" % len(body)),
            (b"X-Request-ID", job.request_id.encode()),
        ]
        headers.append((b"Allow", job.route.allowed_methods))
        if answer.headers:
            headers += [(name.encode(), value.encode()) for name, value in answer.headers.items()]
        self._note(job, answer.status, len(body), time.perf_counter() - started)
        if answer.status >= 400:
            route = job.route
            refused_calls.note(
                route.method, route.pattern, answer.status, answer.data, job.secret, job.request_id
            )
        await send({"type": "http.response.start", "status": answer.status, "headers": headers})
        await send({"type": "http.response.body", "body": body})

    def _recognize(self, scope: Message) -> tuple[Job, Headers] | None:
        path = scope["path"].removeprefix(scope.get("root_path", ""))
        if (found := self._routes.find(scope["method"], path)) is None:
            return None
        route, values = found
        headers = dict(scope["headers"])
        try:
            secret = bearer_token(headers.get(b"authorization", b"").decode("latin1"))
        except Unauthenticated:
            return None
        most_bytes = self._most_bytes if secret.startswith(keys.PREFIX) else self._most_users_bytes
        if not _is_usual(scope, route, headers, most_bytes):
            return None
        common = self._common_headers.get(
            scope.get("scheme", "http"), headers[b"host"], headers.get(b"origin")
        )
        if common is None:
            return None
        given_id = request_id.given_or_new(headers.get(b"x-request-id", b"").decode("latin1"))
        return Job(scope, route, path, values, secret, headers.get(b"idempotency-key"), given_id, b""), common

    async def _answer(self, job: Job) -> Answer | None:
        queue = self._queues[job.route.frequent.service, job.secret.startswith(keys.PREFIX)]
        try:
            return await queue.submit(job, subject=job.path if job.path_values else job)
        except UnusualError:
            return None
        except Problem as problem:
            return _refusal(problem)
        except OUTAGES as error:
            with request_id.using(job.request_id):
                return _refusal(outage_problem(error))
        except Exception as error:
            # It has changed nothing. If the fault comes again, Django reports it like any other.
            with request_id.using(job.request_id):
                logger.warning("A call failed in its batch, and is run alone.", exc_info=error)
            return None

    def _note(self, job: Job, status: int, size: int, seconds: float) -> None:
        """The calls of a batch are answered in one turn of the loop, and are recorded in the next."""
        if not self._answered:
            asyncio.get_running_loop().call_soon(self._record)
        route, scope = job.route, job.scope
        self._answered.append(
            Answered(
                route.method,
                route.pattern,
                route.view_name,
                scope.get("scheme", "http"),
                status,
                addresses.in_scope(scope),
                job.request_id,
                len(job.body),
                size,
                seconds,
            )
        )

    def _record(self) -> None:
        answered, self._answered = self._answered, []
        record(answered)


def _is_usual(scope: Message, route: Route, headers: dict[bytes, bytes], most_bytes: int) -> bool:
    if len(headers) < len(scope["headers"]) or not _UNUSUAL_HEADERS.isdisjoint(headers):
        return False
    if b"host" not in headers or b"%00" in scope["query_string"]:
        return False
    if (length := headers.get(b"content-length", b"0")) == b"0":
        return headers.get(b"content-type", b"application/json") in _JSON
    is_small = length.isdigit() and int(length) <= most_bytes
    return is_small and route.takes.has_body and headers.get(b"content-type") in _JSON


def _refusal(problem: Problem) -> Answer:
    return Answer({"error": problem.describe()}, problem.status, problem.headers)
