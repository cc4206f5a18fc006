"""Removes the notifications of those who have lost access, in parts. Reads already hide them.

A pass goes through all that the loss may concern. A chunk of a send that was under way at the time may still
add to those, so the last pass begins only when every such transaction has ended.
"""

from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.personal_data.privacy import being_erased
from core.background import runner
from core.db import sql
from core.db.batches import beyond
from core.db.sql import among
from notifications import removal, visibility
from notifications.models import AccessLoss, Notification, Priority, Reason
from realtime.models import Room

_PAUSE = timedelta(seconds=0.2)  # It waits this long between two passes.
_OWN_TRANSACTION = "SELECT pg_current_xact_id()::text::bigint"
# A snapshot also lists the transactions of the server's other databases, which are nothing to wait for.
_EARLIER_TRANSACTIONS = """
    SELECT 1 FROM pg_snapshot_xip(pg_current_snapshot()) AS running
    JOIN pg_stat_activity ON backend_xid = running::xid AND datname = current_database()
    WHERE running::text::bigint < %s LIMIT 1
"""


def begin(rooms: Sequence[str], user_ids: Sequence[str] | None) -> bool:
    """Call it in the transaction that takes access away. Returns whether work is left for a worker."""
    if user_ids and len(user_ids) == 1 and being_erased(user_ids):
        return False  # The erasure removes all their notifications, and must leave no row that names them.
    alone = not sql.is_postgresql()  # SQLite's transactions take turns
    loss = AccessLoss(rooms=list(rooms), user_ids=user_ids and list(user_ids), is_last_pass=alone)
    _remove_part(loss, settings.BELFRY_CHUNK_SIZE)
    if is_left := bool(loss.reached) or not loss.is_last_pass:
        loss.save()
    return is_left


def on_access_lost(rooms: Sequence[str], user_ids: Sequence[str] | None) -> None:
    if begin(rooms, user_ids):
        access_losses.wake()


class AccessLosses(runner.LockedWork):
    name = "access_losses"
    title = "Losses of access"
    priority = Priority.LOW

    def due(self) -> QuerySet[AccessLoss]:
        return AccessLoss.objects.filter(due_at__lte=timezone.now())

    def step(self, rows: list[AccessLoss], limit: int) -> int:
        [loss] = rows
        if not loss.reached:
            if (
                loss.transaction_id
                and sql.is_postgresql()
                and sql.fetch(_EARLIER_TRANSACTIONS, [loss.transaction_id])
            ):
                # All later losses wait for the same transaction, which may be a long one.
                self.due().filter(transaction_id__gte=loss.transaction_id).update(
                    due_at=timezone.now() + _PAUSE
                )
                return 1
            loss.is_last_pass = bool(loss.transaction_id) or not sql.is_postgresql()
            if not loss.is_last_pass:  # A snapshot lists all the earlier ones only once this one has ended.
                [(loss.transaction_id,)] = sql.fetch(_OWN_TRANSACTION)
        _remove_part(loss, limit)
        if loss.is_last_pass and not loss.reached:
            loss.delete()
            return 1
        loss.due_at = timezone.now() + (timedelta() if loss.reached else _PAUSE)
        loss.save()
        return limit if loss.reached else 1


access_losses = runner.register(AccessLosses())


def _remove_part(loss: AccessLoss, limit: int) -> None:
    """Moves `reached` on, and empties it at the end of a pass."""
    rows = Notification.objects.filter(within__isnull=False)
    if loss.user_ids:
        order, rows = ("user", "within"), rows.filter(user__in=among(loss.user_ids))
    else:
        family = Room.objects.filter(Q(key__in=among(loss.rooms)) | Q(root__in=among(loss.rooms)))
        order, rows = ("within", "user"), rows.filter(within__in=family.values("key"))
    start = loss.reached or ["", ""]
    rows = rows.filter(beyond(order, start))
    if not (places := list(rows.order_by(*order).values_list(*order)[:limit])):
        loss.reached = []
        return
    # Without these values, PostgreSQL may check access to every room's notifications, and narrow them later.
    rows = rows.filter(**{f"{order[0]}__in": {first for first, _ in places}})
    if is_full := len(places) == limit:
        rows = rows.exclude(beyond(order, places[-1]))
    found, busy = removal.remove_some(rows.exclude(visibility.ALLOWED), Reason.NO_ACCESS, limit=limit)
    if busy:
        loss.is_last_pass = False
    if found == limit and busy < found:
        loss.reached = start
    else:
        loss.reached = list(places[-1]) if is_full else []
