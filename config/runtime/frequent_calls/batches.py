"""What happens to a batch of calls on its thread: logins, limits, `Idempotency-Key`, and the service."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.core.handlers.asgi import ASGIRequest
from django.http import QueryDict

from accounts.api import base
from accounts.api.frequent import Call
from accounts.auth import keys, tokens
from accounts.auth.credentials import Credential
from accounts.models import ApiKey, User
from config.runtime.frequent_calls.routes import Route
from config.runtime.request_bodies import Message
from core.api import codec, idempotency, unread_input
from core.api.answers import Answer
from core.db import group_commit
from core.errors import Problem
from core.http import request_id
from core.throttling import limits

_NO_QUERY = QueryDict()

Login = tuple[User | None, ApiKey | Credential]


class UnusualError(Exception):
    """This request is for Django and DRF to answer."""


@dataclass(slots=True, eq=False)
class Job:
    scope: Message
    route: Route
    path: str
    path_values: dict[str, Any]
    secret: str
    idempotency_key: bytes | None
    request_id: str
    body: bytes
    has_paid: bool = False  # A call that waits for a lock is run again, but counts once against its limit.

    def url(self) -> str:
        return ASGIRequest(self.scope, io.BytesIO()).build_absolute_uri()


@dataclass(slots=True)
class _Admitted:
    job: Job
    call: Call
    caller: base.Caller
    claim: idempotency.Claim | None
    item: Any


def run(jobs: Sequence[Job], *, patience: float) -> list[Answer | Exception]:
    """All of the jobs are for one service, and either all have a key or all have a user's token."""
    logins = _logins({job.secret for job in jobs})
    outcomes: dict[Job, Answer | Exception] = {}
    admitted = []
    for job in jobs:
        try:
            admitted.append(_admit(job, *logins[job.secret]))
        except Exception:
            outcomes[job] = UnusualError()

    frequent = jobs[0].route.frequent
    unpaid = [entry for entry in admitted if not entry.job.has_paid]
    outcomes |= _refusals(unpaid)
    if frequent.user_limit:
        users = [entry for entry in unpaid if not entry.call.by_key and entry.job not in outcomes]
        outcomes |= _refusals(users, frequent.user_limit())

    admitted = [entry for entry in admitted if entry.job not in outcomes]
    answers = group_commit.run(_answer_once, admitted, patience=patience if frequent.writes else None)
    for entry, answer in zip(admitted, answers, strict=True):
        is_partial = frequent.keep and isinstance(answer, Answer) and idempotency.REPLAYED in answer.headers
        outcomes[entry.job] = UnusualError() if is_partial else answer
    return [outcomes[job] for job in jobs]


def _refusals(admitted: Sequence[_Admitted], limit: limits.Limit | None = None) -> dict[Job, Exception]:
    """Spends from each caller's own limit, or from the one given. Returns the jobs that it refuses."""
    refusals = limits.spend_each([(limit or entry.caller.limit, entry.caller.payer) for entry in admitted])
    for entry in admitted:
        entry.job.has_paid = True
    return {entry.job: refusal for entry, refusal in zip(admitted, refusals, strict=True) if refusal}


def _logins(secrets: set[str]) -> dict[str, Login]:
    if next(iter(secrets)).startswith(keys.PREFIX):
        return {secret: (None, key) for secret, key in keys.valid_among(secrets).items()}
    return dict(tokens.valid_among(secrets))


def _admit(job: Job, user: User | None, auth: ApiKey | Credential) -> _Admitted:
    route, query, claim = job.route, _NO_QUERY, None
    caller = base.permit(auth, route.access)
    if job.scope["query_string"]:
        query = QueryDict(job.scope["query_string"].decode())
        unread_input.check_query(query, route.takes)
    call = Call(auth, user, codec.parse_body(job.body) if job.body else {}, query, job.request_id, job.url)
    if route.frequent.unless and route.frequent.unless(call):
        raise UnusualError
    if job.idempotency_key is not None and route.method == "POST" and route.access.idempotent:
        key = job.idempotency_key.decode("latin1")
        claim = idempotency.claim_for(key, caller=caller.name, path=job.path, body=call.data)
    return _Admitted(job, call, caller, claim, route.frequent.read(call, **job.path_values))


def _answer_once(admitted: Sequence[_Admitted]) -> list[Answer | Problem]:
    def answer(places: Sequence[int]) -> list[Answer | Problem]:
        chosen = [admitted[place] for place in places]
        results = chosen[0].job.route.frequent.service([entry.item for entry in chosen])
        answers: list[Answer | Problem] = []
        for entry, result in zip(chosen, results, strict=True):
            if isinstance(result, Problem):
                answers.append(result)
            elif isinstance(result, Exception):
                raise result
            else:
                with request_id.using(entry.job.request_id):  # An answer may put a private read on record.
                    answers.append(entry.job.route.frequent.answer(entry.call, result))
        return answers

    claims = [entry.claim for entry in admitted]
    return idempotency.answer_each_once(claims, answer, keep=admitted[0].job.route.frequent.keep)
