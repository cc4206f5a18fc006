"""What a schedule may hold. The one check of it, and the source of its OpenAPI schema."""

from datetime import datetime
from typing import Any

from accounts.validators import timezone_names
from core.text.jsontext import Json
from notifications import inputs
from notifications.engine import drafts
from notifications.inputs import FieldError, Input, Object
from notifications.models.content import MAX_KEY_LENGTH
from notifications.models.schedules import MAX_RULE_LENGTH, RECIPIENT_ZONE

_YEARS = range(1900, 3000)
_REFUSED = {
    "send_at": "A schedule gives the time. Use `start`.",
    "expires_at": "One time of expiry does not fit a schedule. Leave it out, or send with `send_at`.",
    "dry_run": "Put this beside `send`, to try the schedule.",
}


def _clean_start(value: Any) -> str:
    try:
        local = datetime.fromisoformat(value)
    except (TypeError, ValueError):
        local = None
    if local is None or len(value) <= len("2030-01-31"):
        raise ValueError("Give a local date and time, such as 2030-01-31T09:00.")
    if local.tzinfo:
        raise ValueError("Give a local time, without Z or an offset. `timezone` says where it is.")
    if local.year not in _YEARS:
        raise ValueError(f"The year must be between {_YEARS[0]} and {_YEARS[-1]}.")
    return local.replace(microsecond=0).isoformat()


def _clean_timezone(value: Any) -> str:
    if not isinstance(value, str) or not (value == RECIPIENT_ZONE or value in timezone_names()):
        raise ValueError(f'Give a time zone such as Europe/Berlin, or "{RECIPIENT_ZONE}".')
    return value


def _clean_send(value: Any) -> Json:
    """Refuses only what does not fit a schedule. `parse_send` checks the rest."""
    if not isinstance(value, dict):
        raise ValueError("Send a JSON object.")
    for name, problem in _REFUSED.items():
        if value.get(name) not in (None, False):
            raise FieldError(name, problem)
    if isinstance(email := value.get("email"), dict) and email.get("attachments"):
        raise FieldError("email.attachments", "A schedule keeps no files. Link to the file instead.")
    return {name: given for name, given in value.items() if given is not None and name not in _REFUSED}


KEY = inputs.text(MAX_KEY_LENGTH, blank=False)
LOCAL_TIME = Input(_clean_start, {"type": "string", "example": "2030-01-07T09:00:00"})
SEND = Object(
    "ScheduledSend",
    {name: field for name, field in drafts.SEND.fields.items() if name not in _REFUSED},
    required=drafts.SEND.required,
)
SCHEDULE = Object(
    "NewSchedule",
    {
        "send": Input(_clean_send, SEND.schema),
        "start": LOCAL_TIME.explained("A local date and time, without an offset."),
        "timezone": Input(_clean_timezone, {"type": "string", "example": "Europe/Berlin"}).explained(
            f'A time zone, or "{RECIPIENT_ZONE}" for each person\'s own.'
        ),
        "rule": inputs.text(MAX_RULE_LENGTH, blank=False).explained(
            "An RFC 5545 RRULE, hourly at most, such as FREQ=WEEKLY;BYDAY=MO. Without one, it is sent once."
        ),
        "dry_run": inputs.FLAG.explained("Answers what would happen, and stores nothing."),
    },
    required=("send", "start", "timezone"),
)
