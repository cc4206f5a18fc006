"""A user's export as an HTTP answer. A large one is streamed, so that its size costs no memory."""

from collections.abc import Iterator
from itertools import chain

from django.http import HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase

from accounts.models import User
from accounts.personal_data import privacy
from core.db.timeouts import without_timeout
from core.http import thread_pools
from core.text.jsontext import dumps

_CHUNK_BYTES = 512 * 1024


def as_response(user: User, *, filename: str = "", for_self: bool = False) -> HttpResponseBase:
    """Answers with the user's export.

    The first chunk is made at once. So most exports are whole, with a length, or else a proper error.
    """
    thread_pools.move_to(thread_pools.BULK)
    headers = {"Content-Disposition": f'attachment; filename="{filename}"'} if filename else {}
    pieces = _pieces(privacy.sections_of(user, for_self=for_self))
    chunks = iter(lambda: _next_chunk(pieces), b"")
    if len(first := next(chunks)) < _CHUNK_BYTES:
        return HttpResponse(first, "application/json", headers=headers)
    # Without this, nginx would read it all at full speed, into a file of its own.
    headers["X-Accel-Buffering"] = "no"
    return StreamingHttpResponse(chain([first], chunks), "application/json", headers=headers)


def _next_chunk(pieces: Iterator[bytes]) -> bytes:
    chunk = bytearray()
    with without_timeout():
        while len(chunk) < _CHUNK_BYTES and (piece := next(pieces, None)) is not None:
            chunk += piece
    return bytes(chunk)


def _pieces(value: object) -> Iterator[bytes]:
    if isinstance(value, dict):
        yield b"{"
        for index, (name, inner) in enumerate(value.items()):
            yield b"%b%b:" % (b"," * bool(index), dumps(name))
            yield from _pieces(inner)
        yield b"}"
    elif isinstance(value, Iterator):
        yield b"["
        for index, item in enumerate(value):
            yield b"," * bool(index) + dumps(item)
        yield b"]"
    else:
        yield dumps(value)
