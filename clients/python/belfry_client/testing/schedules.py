"""What the fake checks of a schedule. It works out no rule, and makes no send."""

import re
import zoneinfo
from collections.abc import Iterator
from datetime import datetime

from belfry_client.base import Json

_FREQUENCY = re.compile(r"(^|[;:])FREQ=(YEARLY|MONTHLY|WEEKLY|DAILY|HOURLY)(;|$)", re.IGNORECASE)


def faults(schedule: Json) -> Iterator[tuple[str, str]]:
    """Yields each field that the server would refuse, with the reason."""
    if (schedule["send"].get("email") or {}).get("attachments"):
        yield "send.email.attachments", "A schedule keeps no files. Link to the file instead."
    try:
        if datetime.fromisoformat(schedule["start"]).tzinfo or len(schedule["start"]) <= len("2030-01-31"):
            raise ValueError
    except ValueError:
        yield "start", "Give a local date and time, such as 2030-01-31T09:00."
    if (zones := zoneinfo.available_timezones()) and schedule["timezone"] not in {"recipient", *zones}:
        yield "timezone", 'Give a time zone such as Europe/Berlin, or "recipient".'
    if schedule.get("rule") and not _FREQUENCY.search(schedule["rule"]):
        yield "rule", "Give one RRULE that is hourly at most, such as FREQ=WEEKLY;BYDAY=MO."
