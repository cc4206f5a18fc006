"""`Idempotency-Key`: the record and the request's own changes commit together, or not at all."""

import hashlib
from collections.abc import Callable
from datetime import datetime, timedelta
from uuid import UUID

import orjson
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.response import Response

from core.db import sql
from core.db.batches import delete_in_batches, one_by_one
from core.db.transactions import atomic
from core.errors import Conflict, Invalid
from core.models import IdempotencyRecord
from core.text.jsontext import dumps

HEADER = "Idempotency-Key"
MAX_KEY_LENGTH = 255

# A concurrent repeat waits in this statement until the first request has committed or rolled back.
_CLAIM = """
    INSERT INTO core_idempotencyrecord AS record (digest, caller, body_digest, status, answer, created_at)
    VALUES (%s, %s, %s, 0, '', %s)
    ON CONFLICT (digest) DO UPDATE SET body_digest = excluded.body_digest, created_at = excluded.created_at
    WHERE record.created_at < %s
"""


def answer_once(request: Request, *, caller: str, respond: Callable[[], Response], via: str = "") -> Response:
    """`via` is the API key that acts for the caller, if one does."""
    key = request.headers[HEADER]
    if not 0 < len(key) <= MAX_KEY_LENGTH:
        raise Invalid.field(HEADER, f"Use 1 to {MAX_KEY_LENGTH} characters.")
    return _answer(
        _digest([caller + (via and f"/{via}"), request.path_info, key]),
        caller,
        _digest(request.data),
        respond,
    )


def expired() -> QuerySet[IdempotencyRecord]:
    return IdempotencyRecord.objects.filter(created_at__lt=_oldest_valid())


def forget_expired() -> int:
    return delete_in_batches(expired())


def forget_user(user_id: str) -> None:
    """Others' answers that name the user are cut down, not deleted, since a repeat would then act again."""
    delete_in_batches(IdempotencyRecord.objects.filter(caller=f"user:{user_id}"))
    naming = IdempotencyRecord.objects.filter(answer__contains=dumps(user_id).decode())
    for record in one_by_one(naming, size=100):
        answer = orjson.loads(record.answer)
        record.answer = dumps(
            {name: answer[name] for name in ("id", "room", "seq") if name in answer}
        ).decode()
        record.save(update_fields=["answer"])


@atomic
def _answer(digest: UUID, caller: str, body_digest: UUID, respond: Callable[[], Response]) -> Response:
    record = IdempotencyRecord.objects.filter(digest=digest)
    if not sql.execute(_CLAIM, [digest, caller, body_digest, timezone.now(), _oldest_valid()]):
        first = record.get()
        if first.body_digest != body_digest:
            raise Conflict(
                f"This {HEADER} was used with another body. Use a new key.", code="idempotency_conflict"
            )
        return Response(
            orjson.loads(first.answer), status=first.status, headers={"Idempotent-Replayed": "true"}
        )
    response = respond()
    if response.status_code < 300:
        record.update(status=response.status_code, answer=dumps(response.data).decode())
    else:
        transaction.set_rollback(True)
    return response


def _oldest_valid() -> datetime:
    return timezone.now() - timedelta(seconds=settings.BELFRY_IDEMPOTENCY_RETENTION)


def _digest(value: object) -> UUID:
    """Of the meaning, not the bytes: spacing and the order of keys make no difference."""
    canonical = orjson.dumps(value, default=_describe_upload, option=orjson.OPT_SORT_KEYS)
    return UUID(bytes=hashlib.sha256(canonical).digest()[:16])


def _describe_upload(upload: UploadedFile) -> list[str | None]:
    content = hashlib.sha256()
    for chunk in upload.chunks():
        content.update(chunk)
    upload.seek(0)
    return [upload.name, content.hexdigest()]
