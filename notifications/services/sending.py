"""Accepts sends in the caller's transaction. A worker does the rest."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django.conf import settings

from accounts.api.serializers import MAX_BULK_PASSWORDS
from accounts.services import with_checked_password
from core.db.group_commit import run_alone
from core.errors import Invalid, Problem
from core.http import request_id
from notifications import tasks
from notifications.engine.accept import Submission, accept
from notifications.engine.drafts import Draft, parse_send

MAX_STORED_USERS = 10_000  # The sends of one call may store this many together.


def notify(**fields: Any) -> UUID:
    """Accepts a send, whose fields are those of `POST /notifications`, and returns its id.

        notify(type="like", actor=ada.id, entity={"type": "post", "id": "42"}, recipients=[author.id])

    Raises Invalid, NoSuchRoom, or RateLimited under overload.
    """
    return run_alone(notify_each, submission({"": parse_send(fields)}, request_id.current()))[0]


def notify_many(sends: Sequence[Mapping[str, Any]]) -> list[UUID]:
    """Accepts all of them or none."""
    return run_alone(notify_each, submission(parse_sends(sends), request_id.current()))


def notify_each(submissions: Sequence[Submission]) -> list[list[UUID] | Problem]:
    """Accepts the sends of many calls, each of which gets its own ids or its own refusal."""
    outcomes = accept(submissions)
    accepted = [outcome for outcome in outcomes if not isinstance(outcome, Problem)]
    if priorities := [priority for sends in accepted for priority in sends.values()]:
        tasks.sends.wake(min(priorities))
    return [outcome if isinstance(outcome, Problem) else list(outcome) for outcome in outcomes]


def submission(drafts: Mapping[str, Draft], request: str) -> Submission:
    """Hashes the passwords of the users that it stores, which is too slow for the transaction."""
    if users := [fields for draft in drafts.values() for fields in draft.users.values()]:
        if len(users) > MAX_STORED_USERS:
            raise Invalid.field("sends", f"At most {MAX_STORED_USERS} recipients with fields in one call.")
        if sum(bool(fields.get("password")) for fields in users) > MAX_BULK_PASSWORDS:
            raise Invalid.field("recipients", f"At most {MAX_BULK_PASSWORDS} with a password in one call.")
        for draft in drafts.values():
            for user_id, fields in draft.users.items():
                fields.update(with_checked_password(user_id, fields))
    return Submission(drafts, request)


def parse_sends(sends: Sequence[Mapping[str, Any]]) -> dict[str, Draft]:
    if len(sends) > settings.BELFRY_MAX_BATCH_SENDS:
        raise Invalid.field("sends", f"At most {settings.BELFRY_MAX_BATCH_SENDS} in one call.")
    return {f"sends.{n}.": parse_send(fields, path=f"sends.{n}") for n, fields in enumerate(sends)}
