"""The pages of a long send, which let a second process share its work.

Whoever holds the send's row takes pages out, and counts. A helper locks one page and never the send, and
leaves its outcomes in that page. So neither waits for the other, until the last page or a cancellation.
"""

from collections.abc import Mapping, Sequence

from core.db import sql
from core.text.jsontext import dumps, loads
from notifications.engine import lanes
from notifications.models import RecipientPage, Send, SendStatus

OUTCOMES = ("online", "offline", "deduplicated", "skipped", "held")

_COLLECT = """
    DELETE FROM notifications_recipientpage WHERE send_id = %s AND outcomes IS NOT NULL
    RETURNING outcomes, user_ids
"""
_TAKE = """
    DELETE FROM notifications_recipientpage WHERE id = (
        SELECT id FROM notifications_recipientpage WHERE send_id = %s AND outcomes IS NULL
        ORDER BY id LIMIT 1 {lock}
    ) RETURNING user_ids
"""
_BORROW = """
    SELECT page.id {limit} FROM notifications_recipientpage AS page
    JOIN notifications_send AS send ON send.id = page.send_id
    WHERE page.outcomes IS NULL AND send.status = 'running' AND send.attempts = 0
    ORDER BY send.lane, page.id LIMIT 1 FOR NO KEY UPDATE OF page SKIP LOCKED
"""


def add(send: Send, user_ids: Sequence[str]) -> None:
    if user_ids:
        sql.insert_all(RecipientPage, [{"send_id": send.id, "user_ids": user_ids}])


def collect(send: Send) -> None:
    """Adds what helpers have done to the locked send's counts, without saving it."""
    for outcomes, busy in sql.fetch(_COLLECT, [send.id]):
        add(send, loads(busy))
        for name, count in loads(outcomes).items():
            setattr(send, name, getattr(send, name) + count)


def settle(send: Send) -> None:
    """The same after waiting for them. None starts on this send again until the transaction ends."""
    list(send.pages.select_for_update(no_key=True).order_by("id").values_list("id"))
    collect(send)


def take(send: Send) -> list[str]:
    """The next page of the locked send, or nothing if helpers have done all that were left."""
    query = _TAKE.format(lock=sql.for_update(skip_locked=True))
    if not (found := sql.fetch(query, [send.id])):
        settle(send)
        found = sql.fetch(query, [send.id])  # its helper has died
    return list(loads(found[0][0])) if found else []


def borrow() -> RecipientPage | None:
    """Locks a page of the most urgent send under way."""
    if not (found := sql.fetch(_BORROW.format(limit=lanes.silence_limit()))):
        return None
    # Read anew, because the send may have failed while its pages were locked.
    page = RecipientPage.objects.select_related("send__content").get(id=found[0][0])
    return page if page.send.status == SendStatus.RUNNING else None


def finish(page: RecipientPage, outcomes: Mapping[str, int], busy: Sequence[str]) -> None:
    sql.defer(
        "UPDATE notifications_recipientpage SET user_ids = %s, outcomes = %s WHERE id = %s",
        [dumps(busy).decode(), dumps(outcomes).decode(), page.id],
    )
