"""A required email still reaches a user who was deactivated after its send was accepted."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from accounts.models import User
from accounts.personal_data.privacy import being_erased
from core.db.sql import among
from notifications.engine.rules import Decision
from notifications.models import Reason

Group = tuple[Decision, list[str]]


def narrow(groups: Iterable[Group], accepted_at: datetime) -> Iterator[Group]:
    """The rules allow it for every inactive user. This refuses those who were inactive already."""
    for decision, user_ids in groups:
        if not (decision.channels and decision.refusal == Reason.INACTIVE):
            yield decision, user_ids
            continue
        # Deactivating someone ends their logins, so `revoked_at` says when it happened.
        since = User.objects.filter(id__in=among(user_ids), revoked_at__gte=accepted_at)
        owed = set(since.values_list("id", flat=True)).difference(being_erased(user_ids))
        if owed:
            yield decision, sorted(owed)
        if others := [user_id for user_id in user_ids if user_id not in owed]:
            yield Decision(refusal=Reason.INACTIVE), others
