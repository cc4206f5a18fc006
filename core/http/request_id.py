"""The id that ties log lines to the request that caused them, also inside a later task."""

import random
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

MAX_LENGTH = 64

_CALLERS_OWN = re.compile(rf"[\w.:-]{{1,{MAX_LENGTH}}}", re.ASCII)

_current = ContextVar("request_id", default="")


def given_or_new(given: str) -> str:
    """An id is no secret, so it need not cost a system call."""
    return given if given and _CALLERS_OWN.fullmatch(given) else random.randbytes(8).hex()


def current() -> str:
    return _current.get()


@contextmanager
def using(request_id: str) -> Iterator[None]:
    token = _current.set(request_id)
    try:
        yield
    finally:
        _current.reset(token)
