"""What follows from a message once its text is whole: search, alerts and the webhook."""

from collections.abc import Sequence
from typing import NamedTuple

from chat.alerts import jobs
from chat.alerts.content import WEBHOOK
from chat.models import Attachment, Message
from chat.services import indexing
from notifications.transports.webhooks import events as webhooks


class Whole(NamedTuple):
    message: Message
    files: Sequence[Attachment]
    mentioned: Sequence[str]
    alerts: bool = True


def finish(wholes: Sequence[Whole]) -> None:
    """Call it once for each message, in the transaction that stores its text."""
    if not wholes:
        return
    indexing.add_all([indexing.entry_for(whole.message, whole.files) for whole in wholes])
    jobs.queue([(whole.message, whole.mentioned) for whole in wholes if whole.alerts])
    messages = (whole.message for whole in wholes)
    webhooks.emit(WEBHOOK, ((str(message.sender_id), {"id": str(message.id)}) for message in messages))
