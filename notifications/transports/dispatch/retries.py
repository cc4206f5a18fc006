"""When to try again."""

import random
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from django.conf import settings
from django.utils import timezone

from notifications.transports.base import Retry


def parse_retry_after(header: str | None) -> float | None:
    """Seconds from now. The header holds a number of seconds or a date."""
    header = (header or "").strip()
    if header.isascii() and header.isdigit():
        return float(header)
    try:
        moment = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return None
    return max(0, (moment.replace(tzinfo=moment.tzinfo or UTC) - timezone.now()).total_seconds())


def asked_to_wait_until(error: Retry) -> datetime | None:
    if not error.after:
        return None
    return timezone.now() + timedelta(seconds=min(error.after, settings.BELFRY_MAX_RETRY_AFTER))


def next_attempt(error: Retry, *, attempts: int, first_wait: float) -> datetime:
    """The jitter keeps everything that failed in one outage from coming back at one moment."""
    wait = min(first_wait * 4 ** min(attempts - 1, 30), settings.BELFRY_MAX_BACKOFF)
    backed_off = timezone.now() + timedelta(seconds=wait * random.uniform(0.8, 1))
    return max(backed_off, asked_to_wait_until(error) or backed_off)
