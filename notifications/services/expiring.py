"""Takes a send back at its `expires_at`, and removes what it said."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from core.background import runner
from core.db.sql import among
from notifications import events, removal
from notifications.models import Content, Envelope, Expiry, Notification, Reason, Send
from notifications.models.content import WITHOUT_WORDS
from notifications.services.cancelling import cancel_some


class Expiries(runner.LockedWork):
    """Alerts and fan-outs look at the time themselves, so nothing goes out while this is late."""

    name = "expiries"
    title = "Sends that have expired"

    def due(self) -> QuerySet[Expiry]:
        return Expiry.objects.filter(due_at__lte=timezone.now())

    def claim(self, due: QuerySet[Expiry], limit: int) -> list[Expiry]:
        return list(due.select_for_update(skip_locked=True).order_by("due_at", "pk")[:limit])

    def step(self, rows: list[Expiry], limit: int) -> int:
        ids = among([row.id for row in rows], "uuid")
        # This waits for chunks in progress. After them, these sends can add no notification.
        if cancel_some(Send.objects.filter(id__in=ids), Reason.RETRACTED):
            return limit
        theirs = Notification.objects.filter(content__in=ids)
        found, busy = removal.remove_some(theirs, Reason.RETRACTED, limit=limit)
        finished, claimed = [row.id for row in rows], Expiry.objects.filter(id__in=ids)
        if found == limit or busy:
            left = {*claimed.filter(id__in=theirs.values("content")).values_list("id", flat=True)}
            finished = [key for key in finished if key not in left]
            claimed.update(due_at=timezone.now() + timedelta(seconds=events.BUSY_PAUSE if busy else 0))
        ids = among(finished, "uuid")
        Send.objects.filter(id__in=ids).update(dedupe_key="", fingerprint=None)
        Content.objects.filter(id__in=ids).update(**WITHOUT_WORDS)
        Envelope.objects.filter(id__in=ids).delete()
        Expiry.objects.filter(id__in=ids).delete()
        return max(found, len(rows))


expiries = runner.register(Expiries())
