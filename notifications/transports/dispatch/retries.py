"""Decides when to try again."""

import random
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from notifications.transports.base import Retry, TransportError
from notifications.transports.models import ProviderPause


def asked_to_wait_until(error: TransportError | None) -> datetime | None:
    if not (isinstance(error, Retry) and error.after):
        return None
    return timezone.now() + timedelta(seconds=min(error.after, settings.BELFRY_MAX_RETRY_AFTER))


def pause_if_asked(provider: str, error: TransportError | None) -> None:
    """Stops every worker's calls to the provider for as long as its answer asks. No pause is shortened."""
    if isinstance(error, Retry) and error.for_everybody and (until := asked_to_wait_until(error)):
        pause = {"until": until, "reason": error.reason}
        ProviderPause.objects.bulk_create([ProviderPause(provider, **pause)], ignore_conflicts=True)
        ProviderPause.objects.filter(provider=provider, until__lt=until).update(**pause)


def not_paused(providers: set[str]) -> list[str]:
    paused = ProviderPause.objects.filter(provider__in=providers, until__gt=timezone.now())
    return sorted(providers.difference(paused.values_list("provider", flat=True)))


def next_attempt(error: Retry, *, attempts: int, first_wait: float) -> datetime:
    """The jitter keeps everything that failed in one outage from coming back at one moment."""
    wait = min(first_wait * 4 ** min(attempts - 1, 30), settings.BELFRY_MAX_BACKOFF)
    backed_off = timezone.now() + timedelta(seconds=wait * random.uniform(0.8, 1))
    return max(backed_off, asked_to_wait_until(error) or backed_off)
