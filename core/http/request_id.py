"""The id that ties log lines to the request that caused them, also inside a later task."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

MAX_LENGTH = 64

_current = ContextVar("request_id", default="")


def current() -> str:
    return _current.get()


@contextmanager
def using(request_id: str) -> Iterator[None]:
    token = _current.set(request_id)
    try:
        yield
    finally:
        _current.reset(token)
