"""A block takes back what its target caused before. What they cause later, the rules stop.

It spares required notifications that have arrived, since nobody could get an invoice back by unblocking.
"""

from django.conf import settings
from django.db.models import Q

from accounts.models import Block
from core.background import bulk
from core.text.jsontext import Json
from notifications import catalog, removal
from notifications.models import Notification, Reason, State
from realtime.events import log
from realtime.names import user_room


def on_block_changed(blocker_id: str, blocked_id: str) -> None:
    log.lock([user_room(blocker_id)])  # This waits for a send that has already decided.
    _remove_some.begin(user_room(blocker_id) + "/blocked", {"blocker": blocker_id, "blocked": blocked_id})


@bulk.kind("remove_blocked")
def _remove_some(state: Json) -> Json | None:
    if not (log.lock_existing([user_room(state["blocker"])]) and Block.objects.filter(**state).exists()):
        return None
    theirs = Notification.objects.filter(user=state["blocker"], actor=state["blocked"]).only(*removal.BARE)
    required = [key for key, notification_type in catalog.all_types().items() if notification_type.required]
    theirs = theirs.filter(~Q(type__in=required) | Q(state=State.HELD))
    removal.remove(found := list(theirs[: settings.BELFRY_CHUNK_SIZE]), Reason.BLOCKED)
    return state if len(found) == settings.BELFRY_CHUNK_SIZE else None
