"""One call, with its parts and its retries. It does no I/O, so the sync and the async client share it."""

import hashlib
import itertools
import random
import re
import uuid
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import httpx

from belfry_client import parts, wire
from belfry_client.base import Operation
from belfry_client.errors import BelfryError, refusal_in

_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 8
_LONGEST_RETRY_AFTER = 60
_FITS_THE_HEADER = re.compile(r"(?! )[ -~]{1,255}(?<! )")

Outcome = httpx.Response | httpx.RequestError | None
# It yields a request to send, or seconds to sleep, and is sent what came of that.
Steps = Generator[httpx.Request | float, Outcome, Any]


@dataclass(frozen=True)
class Caller:
    http: httpx.Client | httpx.AsyncClient
    url: str
    headers: Mapping[str, str] = field(repr=False)
    timeout: float
    retries: int

    def steps(self, operation: Operation, ids: Sequence[object], fields: Mapping[str, Any]) -> Steps:
        url, given = self.url + wire.path_of(operation, ids), wire.given(operation, fields)
        key = given.pop("idempotency_key", "") or str(uuid.uuid4()) if operation.is_idempotent else ""
        result = None
        for number, part in enumerate(parts.split(given, operation.split)):
            keyed = {"Idempotency-Key": _as_header(f"{key}/{number}" if number else f"{key}")} if key else {}
            request = self.http.build_request(
                operation.method,
                url,
                headers={**self.headers, **keyed},
                timeout=self.timeout,
                **wire.placed(operation, part.fields),
            )
            request.read()  # This lets a file be sent again.
            try:
                result = parts.joined(result, (yield from self._attempts(operation, request)))
            except BelfryError as error:
                error.fields = {
                    parts.in_the_whole(path, part): messages for path, messages in error.fields.items()
                }
                error.done = result
                raise
        return result

    def _attempts(self, operation: Operation, request: httpx.Request) -> Steps:
        for attempt in itertools.count():
            outcome = yield request
            if isinstance(outcome, httpx.Response):
                if outcome.is_success:
                    return wire.result_of(operation, outcome)
                error = refusal_in(outcome)
            else:
                code = "timeout" if isinstance(outcome, httpx.TimeoutException) else "unreachable"
                error = BelfryError(f"Belfry at {self.url} did not answer: {outcome!r}", code=code)
                error.__cause__ = outcome
            asked = error.retry_after or 0
            if not error.is_temporary or attempt >= self.retries or asked > _LONGEST_RETRY_AFTER:
                raise error
            yield asked + min(_FIRST_PAUSE * 2**attempt, _LONGEST_PAUSE) * random.uniform(0.5, 1)
        raise AssertionError


def _as_header(key: str) -> str:
    """Returns the key, or its digest if the header cannot carry it. The Node client does the same."""
    return key if _FITS_THE_HEADER.fullmatch(key) else hashlib.sha256(key.encode()).hexdigest()
