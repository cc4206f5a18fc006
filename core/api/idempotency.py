"""`Idempotency-Key`: the record and the request's own changes commit together, or not at all."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import orjson
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from rest_framework.response import Response

from core.api.answers import Answer
from core.db import sql
from core.db.batches import delete_in_batches, one_by_one
from core.db.transactions import atomic
from core.errors import Conflict, Invalid, Problem
from core.models import IdempotencyRecord
from core.text.jsontext import dumps

HEADER = "Idempotency-Key"
REPLAYED = "Idempotent-Replayed"
MAX_KEY_LENGTH = 255

# A concurrent repeat waits in this statement until the first request has committed or rolled back.
# The status is 0 until the answer is recorded, so only the claiming transaction ever sees a 0.
_CLAIM = """
    INSERT INTO core_idempotencyrecord AS record (digest, caller, body_digest, status, answer, created_at)
    SELECT digest, caller, body_digest, 0, '', %s FROM {claims} AS claim WHERE true ORDER BY digest
    ON CONFLICT (digest) DO UPDATE
    SET body_digest = excluded.body_digest, status = 0, created_at = excluded.created_at
    WHERE record.created_at < %s
"""
_RECORD = """
    UPDATE core_idempotencyrecord SET status = new.status, answer = new.answer
    FROM {answers} AS new WHERE core_idempotencyrecord.digest = new.digest
"""
_EARLIER = "SELECT {{columns}} FROM core_idempotencyrecord WHERE digest IN {digests} AND status <> 0"


class Claim(NamedTuple):
    digest: str
    caller: str
    body_digest: str


def claim_for(key: str, *, caller: str, path: str, body: object, via: str = "") -> Claim:
    """`via` is the API key that acts for the caller, if one does."""
    if not 0 < len(key) <= MAX_KEY_LENGTH:
        raise Invalid.field(HEADER, f"Use 1 to {MAX_KEY_LENGTH} characters.")
    return Claim(_digest([caller + (via and f"/{via}"), path, key]), caller, _digest(body))


@atomic
def answer_once(claim: Claim, respond: Callable[[], Response]) -> Response:
    """Answers one request to a view, or repeats the first answer to its Idempotency-Key."""
    if (earlier := _claim([claim]).get(claim.digest)) is not None:
        if isinstance(repeated := _repeat(earlier, claim), Problem):
            raise repeated
        return repeated.as_response()
    response = respond()
    if response.status_code < 300:
        _record({claim.digest: Answer(response.data, response.status_code)})
    else:
        transaction.set_rollback(True)
    return response


def answer_each_once(
    claims: Sequence[Claim | None],
    answer: Callable[[Sequence[int]], Sequence[Answer | Problem]],
    *,
    keep: Callable[[Any], Any] | None = None,
) -> list[Answer | Problem]:
    """Answers the calls of one transaction. `answer` is given the positions of the new ones.

    `keep` picks the part of an answer that is stored, if that is not all of it.
    """
    outcomes: dict[int, Answer | Problem] = {}
    while waiting := [place for place in range(len(claims)) if place not in outcomes]:
        # Of the calls that have one key, each round takes the first. The next round sees its record.
        taken = {claim.digest: (place, claim) for place in reversed(waiting) if (claim := claims[place])}
        for digest, earlier in _claim([claim for _, claim in taken.values()]).items():
            place, claim = taken.pop(digest)
            outcomes[place] = _repeat(earlier, claim)
        new = [place for place in waiting if not claims[place]] + [place for place, _ in taken.values()]
        if new:
            new.sort()
            outcomes.update(zip(new, answer(new), strict=True))
        _record({digest: outcomes[place] for digest, (place, _) in taken.items()}, keep)
    return [outcomes[place] for place in range(len(claims))]


def expired() -> QuerySet[IdempotencyRecord]:
    return IdempotencyRecord.objects.filter(created_at__lt=_oldest_valid())


def forget_expired() -> int:
    return delete_in_batches(expired())


def forget_user(user_id: str) -> None:
    """Removes an erased user from the stored answers.

    Others' answers that name the user are cut down, not deleted, since a repeat would then act again.
    """
    delete_in_batches(IdempotencyRecord.objects.filter(caller=f"user:{user_id}"))
    naming = IdempotencyRecord.objects.filter(answer__contains=dumps(user_id).decode())
    for record in one_by_one(naming, size=100):
        answer = orjson.loads(record.answer)
        record.answer = dumps(
            {name: answer[name] for name in ("id", "room", "seq") if name in answer}
        ).decode()
        record.save(update_fields=["answer"])


def _claim(claims: Sequence[Claim]) -> dict[str, IdempotencyRecord]:
    """Returns the records of those that have been answered before. The others are now this transaction's."""
    if not claims:
        return {}
    source, rows = sql.table(claims, digest="uuid", caller="text", body_digest="uuid")
    if sql.execute(_CLAIM.format(claims=source), [timezone.now(), rows, _oldest_valid()]) == len(claims):
        return {}
    source, rows = sql.column((claim.digest for claim in claims), "uuid")
    found = sql.instances(IdempotencyRecord, _EARLIER.format(digests=source), [rows])
    return {record.digest.hex: record for record in found}


def _repeat(earlier: IdempotencyRecord, claim: Claim) -> Answer | Problem:
    if earlier.body_digest.hex != claim.body_digest:
        return Conflict(
            f"This {HEADER} was used with another body. Use a new key.", code="idempotency_conflict"
        )
    return Answer(orjson.loads(earlier.answer), earlier.status, {REPLAYED: "true"})


def _record(outcomes: Mapping[str, Answer | Problem], keep: Callable[[Any], Any] | None = None) -> None:
    """A call that has failed gives its key back."""
    answers = [
        (digest, outcome.status, dumps(keep(outcome.data) if keep else outcome.data).decode())
        for digest, outcome in outcomes.items()
        if isinstance(outcome, Answer)
    ]
    if answers:
        source, rows = sql.table(answers, digest="uuid", status="bigint", answer="text")
        sql.defer(_RECORD.format(answers=source), [rows])
    if failed := [digest for digest, outcome in outcomes.items() if isinstance(outcome, Problem)]:
        source, rows = sql.column(failed, "uuid")
        sql.defer(f"DELETE FROM core_idempotencyrecord WHERE digest IN {source}", [rows])


def _oldest_valid() -> datetime:
    return timezone.now() - timedelta(seconds=settings.BELFRY_IDEMPOTENCY_RETENTION)


def _digest(value: object) -> str:
    """Digests the value's meaning, so spacing and the order of keys make no difference."""
    canonical = orjson.dumps(value, default=_describe_upload, option=orjson.OPT_SORT_KEYS)
    return hashlib.sha256(canonical).hexdigest()[:32]


def _describe_upload(upload: UploadedFile) -> list[str | None]:
    content = hashlib.sha256()
    for chunk in upload.chunks():
        content.update(chunk)
    upload.seek(0)
    return [upload.name, content.hexdigest()]
