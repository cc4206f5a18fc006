"""Declares the calls that are made so often that they share their queries and their commit.

    @extend_schema(summary="Publish an event", request=RoomEventSerializer, responses=PublishedSerializer)
    @allow(key=Scope.ROOMS)
    @frequent(rooms.publish_lists, answer=lambda call, seqs: Answer({"seq": seqs[0]}))
    @staticmethod
    def post(call: Call, name: str) -> list[Publication]:
        return [Publication(name, **RoomEventSerializer.parse(call.data))]

The method only turns a call into one item for the service. It makes no query, and may run twice.
`config.runtime.frequent_calls` gives the service the items of many calls. An unusual request goes through
Django and DRF, and the service then gets a list of one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from django.http import QueryDict
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import Handler
from accounts.auth.credentials import Credential
from accounts.models import ApiKey, User
from core.api.answers import Answer
from core.db import group_commit
from core.db.transactions import atomic
from core.http import request_id
from core.throttling.limits import Limit

T = TypeVar("T")
R = TypeVar("R")


class Call(NamedTuple):
    """This is what a frequent call may know of its request."""

    auth: ApiKey | Credential
    caller: User | None
    data: Any
    query_params: QueryDict
    request_id: str
    build_absolute_uri: Callable[[], str]

    @property
    def by_key(self) -> bool:
        return isinstance(self.auth, ApiKey)

    @property
    def user(self) -> User:
        """The calling user, in a method that only users may call, or when `by_key` is false."""
        assert self.caller is not None
        return self.caller


@dataclass(frozen=True)
class Frequent:
    read: Callable[..., Any]
    service: group_commit.Service[Any, Any]
    answer: Callable[[Call, Any], Answer]
    writes: bool
    unless: Callable[[Call], bool] | None
    # A limit that a user spends from for this call, besides the one for all of their calls.
    user_limit: Callable[[], Limit] | None = None
    # What Idempotency-Key may store of the answer. The view's own method then answers any repeat.
    keep: Callable[[Any], Any] | None = None

    def beside(self, handler: Handler) -> Handler:
        """Decorates an ordinary method, which goes on serving the unusual requests in its own way."""
        handler.frequent = self  # type: ignore[attr-defined]
        return handler


def frequent(
    service: group_commit.Service[T, R],
    *,
    answer: Callable[[Call, R], Answer] = lambda call, result: Answer(result),
    writes: bool = True,
    unless: Callable[[Call], bool] | None = None,
) -> Callable[[Callable[..., T]], Callable[..., Response]]:
    """The service gives a result or a Problem for each item. It may also raise, at the cost of a rollback.

    With `writes`, it runs in a transaction. `unless` picks out calls that are too slow to share one.
    """

    def declare(read: Callable[..., T]) -> Callable[..., Response]:
        def serve(call: Call, item: T) -> Response:
            return answer(call, group_commit.run_alone(service, item)).as_response()

        def handler(view: object, request: Request, **path: Any) -> Response:
            call = call_of(request)
            return (atomic(serve) if writes else serve)(call, read(call, **path))

        handler.__name__, handler.__doc__ = read.__name__, read.__doc__
        handler.frequent = Frequent(read, service, answer, writes, unless)  # type: ignore[attr-defined]
        return handler

    return declare


def call_of(request: Request) -> Call:
    auth: object = request.auth
    assert isinstance(auth, ApiKey | Credential)
    return Call(
        auth=auth,
        caller=request.user if isinstance(request.user, User) else None,
        data={} if request.method == "GET" else request.data,
        query_params=request.query_params,
        request_id=request_id.current(),
        build_absolute_uri=request.build_absolute_uri,
    )
