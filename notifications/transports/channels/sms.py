"""Each SMS costs money and makes a phone ring, so there is a cap, and quiet hours are kept."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from core.db.batches import delete_in_batches
from notifications.engine.rules import Obstacle
from notifications.transports.base import STOPPED
from notifications.transports.channels.base import AccountChannel
from notifications.transports.channels.bundles import Bundle
from notifications.transports.dispatch.dispatcher import Call
from notifications.transports.models import TEST, Addressee, Alert, RecentSms

_CAPPED = "daily_cap"
# A START may never be reported. So a STOP, too, is remembered for this long, and then the provider is asked.
_DAY = timedelta(days=1)


class SmsChannel(AccountChannel):
    name = "sms"
    label = "SMS"
    field = "phone"
    urgent_breaks_quiet = False
    sentences = {
        "bad_address": _("Your phone number cannot get SMS"),
        "no_address": _("Your account has no phone number"),
        _CAPPED: _("You have had the most SMS for one day"),
        STOPPED: _("You answered STOP. Answer START, then send a test"),
    }

    def obstacles(
        self, alerts: Sequence[Alert], addressees: Mapping[str, Addressee], now: datetime
    ) -> list[Obstacle]:
        rows = _recent().filter(user_id__in=addressees).exclude(stopped_number="")
        stops = set(rows.values_list("stopped_number", flat=True))
        return [Obstacle(STOPPED if _digest(alert.user.phone) in stops else "") for alert in alerts]

    def bundle(self, wanted: Sequence[Alert], unseen: Sequence[Alert]) -> list[Bundle]:
        """The count is exact, since only one worker at a time has a user's alerts on a channel."""
        sent = _recent().filter(user_id=wanted[0].user_id, stopped_number="").count()
        bundles = []
        for bundle in sorted(
            super().bundle(wanted, unseen), key=lambda bundle: not bundle.alerts[0].required
        ):
            sent += not bundle.obstacle
            is_capped = sent > settings.BELFRY_SMS_PER_DAY and not bundle.obstacle
            bundles.append(bundle._replace(obstacle=Obstacle(_CAPPED)) if is_capped else bundle)
        return bundles

    def record(self, calls: Sequence[Call[Bundle]]) -> None:
        outcomes = [(call.subject.user_id, call.error.reason if call.error else "") for call in calls]
        for test in (call.subject.alerts[0] for call in calls if not call.error):
            if test.source == TEST:  # Nothing else is tried after a STOP.
                stops = RecentSms.objects.filter(user_id=test.user_id, at__lte=test.created_at)
                stops.exclude(stopped_number="").delete()
        # One that timed out may have gone.
        counted = [RecentSms(user_id=user_id) for user_id, reason in outcomes if reason in {"", "timeout"}]
        stopped = User.objects.filter(id__in=[user_id for user_id, reason in outcomes if reason == STOPPED])
        RecentSms.objects.bulk_create(
            [*counted, *(RecentSms(user_id=user.id, stopped_number=_digest(user.phone)) for user in stopped)]
        )


def stop(number: str) -> None:
    user_ids = User.objects.filter(phone=number).values_list("id", flat=True)
    RecentSms.objects.bulk_create(
        RecentSms(user_id=user_id, stopped_number=_digest(number)) for user_id in user_ids
    )


def start(number: str) -> None:
    RecentSms.objects.filter(stopped_number=_digest(number)).delete()


def prune() -> None:
    delete_in_batches(RecentSms.objects.filter(at__lte=timezone.now() - _DAY))


def _recent() -> QuerySet[RecentSms]:
    return RecentSms.objects.filter(at__gt=timezone.now() - _DAY)


def _digest(number: str | None) -> str:
    return salted_hmac("transports.sms", number or "", algorithm="sha256").hexdigest()
