"""Reads a request from an ASGI server, within the limits of `core.http.bodies`."""

import asyncio
import io
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from itertools import chain
from typing import IO, Any, NamedTuple

from django.conf import settings

from core.errors import HeadersTooLarge, Problem, TimedOut, Unavailable
from core.http import addresses, bodies

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]


class Body(NamedTuple):
    file: IO[bytes]
    size: int
    is_upload: bool


@asynccontextmanager
async def read(scope: Message, receive: Receive) -> AsyncIterator[Body]:
    """Raises a Problem, or ConnectionResetError if the client has gone."""
    _check_head(scope)
    headers = dict(scope["headers"])
    meter = bodies.Meter(
        address=addresses.in_scope(scope),
        content_type=headers.get(b"content-type", b""),
        may_attach=b"authorization" in headers and scope["path"].endswith(bodies.ROUTES_WITH_ATTACHMENTS),
    )
    try:
        with tempfile.SpooledTemporaryFile(max_size=bodies.SMALL_BYTES) as file:
            await _copy(receive, file, meter)
            if meter.size and b"content-length" not in headers:
                # DRF takes a chunked body, which has no length, for an empty one.
                scope["headers"] = [*scope["headers"], (b"content-length", b"%d" % meter.size)]
            yield Body(file, meter.size, meter.is_upload)
    finally:
        meter.release()


async def read_small(scope: Message, receive: Receive) -> bytes:
    """Reads a JSON body whose stated length is within every limit. It nearly always comes in one piece."""
    _check_head(scope)
    try:
        async with asyncio.timeout(settings.BELFRY_REQUEST_TIMEOUT):
            first, more = await _next_chunk(receive)
    except TimeoutError:
        raise TimedOut from None
    if not more:
        return first
    file, meter = io.BytesIO(), bodies.Meter(address=addresses.in_scope(scope), content_type=b"")
    try:
        meter.add(file.write(first), is_last=False)
        await _copy(receive, file, meter)
    finally:
        meter.release()
    return file.getvalue()


def again(body: bytes) -> Receive:
    """Offers a body that has been read to another reader."""

    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    return receive


def _check_head(scope: Message) -> None:
    size = len(scope["path"]) + len(scope["query_string"]) + sum(map(len, chain(*scope["headers"])))
    if size > bodies.MAX_HEADER_BYTES:
        raise HeadersTooLarge(
            f"The address and the headers may have {bodies.MAX_HEADER_BYTES} bytes together."
        )


async def _copy(receive: Receive, file: IO[bytes], meter: bodies.Meter) -> None:
    more = True
    try:
        while more:
            async with asyncio.timeout(meter.seconds_left):
                chunk, more = await _next_chunk(receive)
            meter.add(len(chunk), is_last=not more)
            _write(file, chunk)
    except TimeoutError:
        raise TimedOut from None
    except Problem:
        meter.release()
        file.close()
        with suppress(TimeoutError):
            async with asyncio.timeout(bodies.DISCARD_FOR):
                while more:
                    _, more = await _next_chunk(receive)
        raise
    file.seek(0)


async def _next_chunk(receive: Receive) -> tuple[bytes, bool]:
    message = await receive()
    if message["type"] == "http.disconnect":
        raise ConnectionResetError
    return message.get("body", b""), message.get("more_body", False)


def _write(file: IO[bytes], chunk: bytes) -> None:
    try:
        file.write(chunk)
        file.flush()
    except OSError as error:
        raise Unavailable(f"The server cannot store this request: {error.strerror}.", retry_after=5) from None
